// Starts the player in an exported page.

import { Player } from "./player.js";
import { Recording } from "./data/recording.js";
import { unpacked } from "./data/packed.js";
import { unseal } from "./data/wire.js";

const sealed = document.getElementById("recording");
const [head, ...lines] = sealed.textContent.trim().split("\n");
const recorded = { ...(await unseal(head)), clips: [] };
for (const line of lines) recorded.clips.push(unpacked(await unseal(line)));
sealed.remove();
document.getElementById("loading").remove();
const { palette, look } = recorded.setup;
new Player(document.body, new Recording(recorded), { palette, theme: look.theme }).root.focus();
