const NOT_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|^UNABLE_TO_VERIFY/;

/** Whether a call failed to connect, so that no byte of it left and it is safe to try again. */
export function neverSent({ code, syscall }: NodeJS.ErrnoException): boolean {
  return syscall === "connect" || NOT_CONNECTED.test(String(code));
}
