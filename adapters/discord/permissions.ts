import { type APIOverwrite, type APIRole, PermissionsBitField } from "discord.js";

/** Somebody in a server, whose id is also that of its @everyone role. */
export interface Holder {
  id: string;
  guild: string;
  roles: string[];
}

/**
 * What somebody other than the server's owner may do in a channel with these overwrites, in the
 * order of https://docs.discord.com/developers/topics/permissions. discord.js works this out only
 * from what a gateway connection has cached.
 */
export function permissionsOf(
  { id, guild, roles }: Holder,
  guildRoles: Pick<APIRole, "id" | "permissions">[],
  overwrites: APIOverwrite[],
): PermissionsBitField {
  const held = guildRoles.filter((role) => role.id === guild || roles.includes(role.id));
  const permissions = new PermissionsBitField(held.map((role) => BigInt(role.permissions)));
  if (permissions.has("Administrator")) return new PermissionsBitField(PermissionsBitField.All);
  for (const ids of [[guild], roles, [id]]) {
    const layer = overwrites.filter((overwrite) => ids.includes(overwrite.id));
    permissions.remove(layer.map(({ deny }) => BigInt(deny)));
    permissions.add(layer.map(({ allow }) => BigInt(allow)));
  }
  return permissions;
}
