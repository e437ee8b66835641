// Runs in Playwright's driver before its own code does.
//
// Playwright asks Chromium to tell it of every request, in five messages each. We see the requests at our proxy, and
// those messages cost a sixth of a step, so that one command is turned into its opposite on its way to Chromium.
// If a later Playwright spells it otherwise, only the saving is lost.

const processes = require("node:child_process");
const { spawn } = processes;

processes.spawn = function (...args) {
  const child = spawn.apply(this, args);
  const commands = child.stdio?.[3];
  if (commands?.write) {
    const write = commands.write.bind(commands);
    const mute = (text) => text.replace(/^(\{"id":\d+,"method":"Network\.)enable","sessionId"/, '$1disable","sessionId"');
    commands.write = (data, ...rest) => write(typeof data === "string" ? mute(data) : data, ...rest);
  }
  return child;
};
