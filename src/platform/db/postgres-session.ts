import type pg from "pg";
import { MINUTE } from "../clock.ts";
import type { Connection } from "./postgres-connection.ts";

/** A process that freezes in a transaction must not keep its locks from the others. */
const IDLE_LIMIT = `idle_in_transaction_session_timeout = ${MINUTE}`;

const BEGINS = /^(begin|start transaction)\b/;
const ENDS = /^(commit|rollback)$/;

/** A pooler greets a client with a process id of its own making, since no one process of the server will serve it. */
export async function isPooled(client: pg.ClientBase, via: Pick<Connection, "query"> = client): Promise<boolean> {
  const { rows } = await via.query({ text: "select pg_backend_pid() as pid" });
  return !("processID" in client) || rows[0].pid !== client.processID;
}

/**
 * A session that is ours keeps the plans of named statements. One made while a queue was empty would go on scanning
 * the whole of it during a peak, so those run with scans off. Any other is planned afresh, and may scan if that is best.
 */
export async function ownSession({ query, release }: Connection): Promise<Connection> {
  // A scan that cannot be avoided looks, with scans off, costly enough to compile.
  await query({ text: `set ${IDLE_LIMIT}; set jit = off` });
  /** Unknown after a failure or a rollback, either of which may have undone the last change. */
  let scans: "on" | "off" | undefined;

  function forget(error: unknown): never {
    scans = undefined;
    throw error;
  }

  return {
    release,
    query(config) {
      const wanted = config.name ? "off" : "on";
      if (config.text === "rollback") scans = undefined;
      if (wanted !== scans && !BEGINS.test(config.text) && !ENDS.test(config.text)) {
        scans = wanted;
        // It travels with the statement, which fails too if this does.
        query({ text: `set enable_seqscan = ${wanted}` }).catch(() => {});
      }
      return query(config).catch(forget);
    },
  };
}

/**
 * A pooler may give each transaction to another session, and that session to another program. So nothing is left in
 * one: no named statement and no setting. Only inside a transaction does a statement leave before the last is answered.
 */
export function borrowedSessions({ query, release }: Connection): Connection {
  let turn: Promise<unknown> = Promise.resolve();
  let inTransaction = false;

  return {
    release,
    query({ name: _name, ...config }) {
      const answer = turn.then(() => query(config));
      if (BEGINS.test(config.text)) {
        inTransaction = true;
        turn.then(() => query({ text: `set local ${IDLE_LIMIT}` })).catch(() => {});
      }
      if (ENDS.test(config.text)) inTransaction = false;
      if (!inTransaction) turn = answer.catch(() => {});
      return answer;
    },
  };
}
