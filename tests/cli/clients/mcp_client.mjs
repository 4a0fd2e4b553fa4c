// Drives a server with the reference MCP client, and prints what it saw as JSON.
// Usage: mcp_client.mjs NODE_MODULES NEGOTIATION CALLS COMMAND...
import { createRequire } from "node:module";

const [modules, negotiation, calls, command, ...args] = process.argv.slice(2);
const require = createRequire(`${modules}/`);
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const client = new Client({ name: "test", version: "1" }, JSON.parse(negotiation));
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const { tools } = await client.listTools();
const results = [];
for (const [name, values] of JSON.parse(calls)) {
  let result;
  do {
    result = await client.callTool({ name, arguments: values }, { timeout: 900_000 });
  } while (name === "poll_evaluation" && result.structuredContent?.status === "running");
  results.push(result);
}
console.log(JSON.stringify({ revision: client.getNegotiatedProtocolVersion(), tools, results }));
await client.close();
