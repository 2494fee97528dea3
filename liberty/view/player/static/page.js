// Starts the player in an exported page.

import { Player } from "./player.js";
import { Recording } from "./data/recording.js";
import { unseal } from "./data/wire.js";

const sealed = document.getElementById("recording");
const recorded = await unseal(sealed.textContent);
sealed.remove();
document.getElementById("loading").remove();
const { palette, look } = recorded.setup;
new Player(document.body, new Recording(recorded), { palette, theme: look.theme }).root.focus();
