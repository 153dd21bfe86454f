import { type Dispatcher, request } from "undici";

/** Throws unless the reply is a success. */
export type Call = <Reply>(method: "GET" | "POST" | "PUT" | "DELETE", path: string, body?: object) => Promise<Reply>;

export function apiOf(url: string, credentials: Record<string, string>): Call {
  return async (method, path, body) => {
    const headers = { ...credentials, ...(body && { "content-type": "application/json" }) };
    return jsonOf(await request(url + path, { method, headers, body: JSON.stringify(body) }), `${method} ${path}`);
  };
}

export async function jsonOf<Reply>(reply: Dispatcher.ResponseData, asked: string): Promise<Reply> {
  const text = await reply.body.text();
  if (reply.statusCode >= 300) throw new Error(`${asked}: ${text}`);
  return JSON.parse(text || "null");
}
