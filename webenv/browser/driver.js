// Runs in Playwright's driver before its own code does.
//
// Playwright asks Chromium to tell it of every request, in five messages each. We see the requests at our proxy, and
// those messages cost a sixth of a step, so that one command is turned into its opposite on its way to Chromium.
// Only for the tabs that we open: in one that a page opens, Playwright needs the messages to notice a download.
// If a later Playwright or Chromium spells things otherwise, only the saving is lost.

const processes = require("node:child_process");
const { spawn } = processes;

const ATTACHED = '"Target.attachedToTarget"';
const OWN_TAB = /"sessionId":"(\w+)","targetInfo":\{(?![^}]*"openerId")[^}]*\},"waitingForDebugger":true/g;
const ENABLE = /^(\{"id":\d+,"method":"Network\.)enable(","sessionId":"(\w+)")/;

processes.spawn = function (...args) {
  const child = spawn.apply(this, args);
  const [commands, answers] = child.stdio?.slice(3) ?? [];
  if (commands?.write && answers?.on) {
    const ownTabs = new Set();
    answers.on("data", (data) => {
      if (data.includes(ATTACHED)) for (const [, session] of String(data).matchAll(OWN_TAB)) ownTabs.add(session);
    });
    const write = commands.write.bind(commands);
    const mute = (text) => text.replace(ENABLE, (whole, start, end, session) => (ownTabs.delete(session) ? `${start}disable${end}` : whole));
    commands.write = (data, ...rest) => write(typeof data === "string" ? mute(data) : data, ...rest);
  }
  return child;
};
