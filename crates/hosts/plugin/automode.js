// automode's plugin for OpenCode. `automode install` writes it, and `automode uninstall` removes it.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { promisify } from "node:util";

/** @import { Config, Hooks, Plugin, PluginInput } from "@opencode-ai/plugin" */
/** @typedef {PluginInput["client"]} Client */
/** @typedef {{ permission: string, pattern: string, action: string }} Rule */
/** @typedef {{ id: string, parentID?: string, agent?: string, permission?: Rule[] }} Session */
/** @typedef {{ id: string, sessionID: string, permission: string, patterns: string[], always: string[], tool?: { callID: string } }} Request */
/** @typedef {{ type: "permission.asked", properties: Request } | { type: "permission.replied", properties: { requestID: string, reply: string } } | { type: "session.created", properties: { info: Session } }} BusEvent */
/** @typedef {{ decision?: string, reason?: string, continue?: boolean, systemMessage?: string, hookSpecificOutput?: { additionalContext?: string } }} Reply */

const COMMAND = ["automode", "hook", "opencode"];
const TIMEOUT_MS = 60_000;
/** No person answers a dialog this fast. */
const REFLEX_MS = 250;

const run = promisify(execFile);

/**
 * Runs the hook. Throws if it fails.
 * @param {object} payload
 * @returns {Promise<Reply>}
 */
async function consult(payload) {
  const [program = "", ...words] = COMMAND.map((word) => (word.startsWith("~/") ? homedir() + word.slice(1) : word));
  const running = run(program, words, { timeout: TIMEOUT_MS });
  // A hook that ends without reading its input must not take OpenCode down with it.
  running.child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
  const { stdout } = await running;
  return stdout.trim() ? JSON.parse(stdout) : {};
}

/** Whether OpenCode was started so that it answers its own dialogs, or that cannot be ruled out. */
async function approvesItself() {
  // The terminal interface runs plugins in a worker, whose `argv` is not the program's.
  const line = await readFile("/proc/self/cmdline", "utf8")
    .catch(async () => (await run("ps", ["-o", "args=", "-p", String(process.pid)])).stdout)
    .catch(() => "--auto");
  return /--(auto|yolo|dangerously-?skip-?permissions)\b/i.test(line);
}

/**
 * Whether `text` fits one of OpenCode's patterns.
 * @param {string} pattern
 * @param {string} text
 */
function fits(pattern, text) {
  const literal = pattern.replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("?", ".");
  return new RegExp(`^${literal.replace(/ \*$/, "( *)?").replaceAll("*", ".*")}$`, "s").test(text);
}

/**
 * What OpenCode will do about a call if the gate lets it pass: whether it checks such calls, and whether it is
 * certain to prompt for this one. Any doubt counts against.
 * @param {Rule[]} rules The rules in force. The last that matches wins.
 * @param {string} tool
 * @param {Record<string, unknown>} args
 */
function foresee(rules, tool, args) {
  const permission = ["write", "apply_patch"].includes(tool) ? "edit" : tool;
  const own = rules.filter((rule) => fits(rule.permission, permission));
  const base = own.findLastIndex((rule) => rule.pattern === "*");
  // OpenCode asks about the programs in a command, so one that has none, such as `> file`, runs unasked.
  const hasProgram = /^\s*(?!(cd|pushd|popd|export|unset|declare|typeset|local|readonly|if|for|while|until|case)\b)[\w./-]+(\s|$)/;
  const isSeen = tool !== "bash" || hasProgram.test(String(args.command).replace(/^\s*cd [\w./~-]+ *&&/, ""));
  const checks = isSeen && (own[base]?.action ?? "allow") !== "allow";
  const text = Object.values(args).join("\n");
  const mayAllow = (/** @type {Rule} */ rule) =>
    rule.action === "allow" && rule.pattern.split(/[*?\s/]/).every((word) => text.includes(word));
  return { checks, prompts: checks && !own.slice(base + 1).some(mayAllow) };
}

/**
 * Makes the agents that may do anything ask instead, so that the gate can hand a call to the user.
 * A permission that the user has set in any way is left alone.
 * @param {Config} config
 */
function askByDefault(config) {
  const names = ["bash", "edit", "webfetch", ...Object.keys(config.mcp ?? {}).map((server) => `${server}_*`)];
  config.agent ??= {};
  for (const name of ["build", "general"]) {
    const agent = config.agent[name] ?? {};
    if ([config.permission, agent.permission].some((setting) => typeof setting === "string")) continue;
    const set = Object.keys({ ...config.permission, ...agent.permission });
    const free = names.filter((own) => !set.some((key) => fits(key, own) || fits(own, key)));
    const asks = Object.fromEntries(free.map((own) => [own, "ask"]));
    config.agent[name] = { ...agent, permission: { ...asks, ...agent.permission } };
  }
}

/**
 * A session's finished messages, one a line, without the agent's prose or any tool's output.
 * @param {Client} client
 * @param {string} id
 */
async function history(client, id) {
  const { data: messages } = await client.session.messages({ path: { id }, throwOnError: true });
  const last = messages.findLast(({ info }) => info.role === "assistant");
  const end = last && !("completed" in last.info.time) ? messages.indexOf(last) : messages.length;
  const lines = messages.slice(0, end).map(({ info, parts }) => {
    const kept = parts.flatMap((part) => {
      if (part.type === "text") return info.role === "user" && !part.synthetic ? [part] : [];
      if (part.type !== "tool") return [];
      const { state } = part;
      const answers = "metadata" in state ? state.metadata?.answers : undefined;
      const slim = {
        status: state.status,
        input: state.input,
        error: state.status === "error" ? state.error.slice(0, 100) : undefined,
        time: { end: state.status === "completed" || state.status === "error" ? state.time.end : undefined },
        metadata: { answers },
      };
      return [/** @type {object} */ ({ type: "tool", tool: part.tool, callID: part.callID, state: slim })];
    });
    return `${JSON.stringify({ info: { role: info.role }, parts: kept })}\n`;
  });
  return lines.join("");
}

/** @type {Plugin} */
export const Automode = async ({ client, directory }) => {
  const attended = /tui[\\/]worker/.test(process.argv[1] ?? "");
  let unasked = await approvesItself();
  /** @type {string[]} */
  let servers = [];
  /** The agent at work in each session. @type {Map<string, string>} */
  const agents = new Map();
  /** The running calls that the gate has allowed, with the rules in force for each. @type {Map<string, Rule[]>} */
  const allowed = new Map();
  /** The dialogs that were left to the user. @type {Map<string, { request: Request, since: number }>} */
  const dialogs = new Map();
  /** What the user has answered with "always". @type {Rule[]} */
  const granted = [];

  /** @param {string} message */
  const show = (message) => {
    if (!attended) return;
    client.tui.showToast({ body: { title: "automode", message, variant: "warning", duration: 15_000 } }).catch(() => {});
  };

  /** @type {(id: string) => Promise<Session>} */
  const session = async (id) => (await client.session.get({ path: { id }, throwOnError: true })).data;

  /** @type {(id: string) => Promise<Rule[]>} */
  const rulesOf = async (id) => {
    const [own, { data }] = await Promise.all([session(id), client.app.agents({ throwOnError: true })]);
    const permission = /** @type {unknown} */ (data.find(({ name }) => name === agents.get(id))?.permission);
    return Array.isArray(permission) ? [...permission, ...(own.permission ?? []), ...granted] : [];
  };

  /** @type {(name: string, input: { sessionID: string }, output: object, more?: object) => Promise<Reply>} */
  const send = async (name, input, output, more) => {
    let root = await session(input.sessionID);
    while (root.parentID) root = await session(root.parentID);
    const context = { root: root.id, directory, attended, servers, history: await history(client, root.id), ...more };
    const reply = await consult({ hook_event_name: name, input, output, context });
    if (reply.systemMessage) show(reply.systemMessage);
    return reply;
  };

  /** Sends an event that must not stop the session if the hook fails. @type {typeof send} */
  const tell = (name, input, output) =>
    send(name, input, output).catch((error) => {
      show(`automode failed: ${error}`);
      return {};
    });

  /** @param {Request} request */
  const answer = async (request) => {
    const rules = allowed.get(`${request.sessionID} ${request.tool?.callID}`);
    const isDemanded = (/** @type {Rule} */ rule) =>
      rule.action === "ask" &&
      rule.permission === request.permission &&
      rule.pattern !== "*" &&
      request.patterns.some((pattern) => fits(rule.pattern, pattern));
    if (!rules || request.permission === "doom_loop" || (request.permission !== "read" && rules.some(isDemanded))) {
      dialogs.set(request.id, { request, since: Date.now() });
      return;
    }
    const path = { id: request.sessionID, permissionID: request.id };
    await client.postSessionIdPermissionsPermissionId({ path, body: { response: "once" } });
  };

  /** @type {(id: string, reply: string) => void} */
  const learn = (id, reply) => {
    const dialog = dialogs.get(id);
    if (!dialog) return;
    dialogs.delete(id);
    const { permission, always } = dialog.request;
    if (reply === "always") granted.push(...always.map((pattern) => ({ permission, pattern, action: "allow" })));
    if (reply === "once" && Date.now() - dialog.since < REFLEX_MS) unasked = true;
  };

  /** @type {Hooks} */
  const hooks = {
    config: async (config) => {
      servers = Object.keys(config.mcp ?? {});
      if (attended) askByDefault(config);
    },

    "command.execute.before": async ({ command, arguments: words }, { parts }) => {
      // Once expanded, a command's body cannot be told from what the user typed.
      const automodeCommand = `/${command} ${words}`.trim();
      for (const part of parts) if (part.type === "text") part.metadata = { ...part.metadata, automodeCommand };
    },

    "chat.message": async (input, output) => {
      agents.set(input.sessionID, output.message.agent);
      await tell("chat.message", input, output);
    },

    "tool.execute.before": async (input, output) => {
      const call = `${input.sessionID} ${input.callID}`;
      allowed.delete(call);
      const decide = async () => {
        const rules = await rulesOf(input.sessionID);
        const foreseen = unasked ? {} : foresee(rules, input.tool, output.args ?? {});
        return { rules, reply: await send("tool.execute.before", input, output, foreseen) };
      };
      const { rules, reply } = await decide().catch((error) => {
        throw new Error(`automode failed: ${error}. Run \`automode doctor\`.`);
      });
      if (reply.decision === "allow") allowed.set(call, rules);
      if (reply.decision === "allow" || reply.decision === "defer") return;
      const reason = reply.reason ?? "the hook gave no verdict";
      show(reason);
      if (reply.decision === "ask") return;
      if (reply.continue === false) client.session.abort({ path: { id: input.sessionID } }).catch(() => {});
      throw new Error(reason.startsWith("automode") ? reason : `automode: ${reason}`);
    },

    "tool.execute.after": async (input, output) => {
      allowed.delete(`${input.sessionID} ${input.callID}`);
      const text = (await tell("tool.execute.after", input, output)).hookSpecificOutput?.additionalContext;
      if (!text) return;
      if ("content" in output && Array.isArray(output.content)) output.content.push({ type: "text", text });
      else output.output += `\n\n${text}`;
    },

    event: async (input) => {
      const event = /** @type {BusEvent} */ (/** @type {unknown} */ (input.event));
      if (event.type === "permission.asked") await answer(event.properties);
      if (event.type === "permission.replied") learn(event.properties.requestID, event.properties.reply);
      if (event.type === "session.created" && !event.properties.info.parentID) {
        await tell("session.created", { sessionID: event.properties.info.id }, {});
      }
    },
  };
  return hooks;
};
