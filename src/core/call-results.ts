// How a failed tool call's result opens. Replay, evaluation and recorded cases read these from the
// journal, so a change would hide the calls that are already there.

export const FAILED = "Error: ";
/** The call never reached its tool. */
export const NOT_RUN = "not run";
export const OUTCOME_UNKNOWN = "the outcome is unknown";

/** A failed call's result, without its opening. */
export function reasonIn(result: string): string {
  return result.startsWith(FAILED) ? result.slice(FAILED.length) : result;
}
