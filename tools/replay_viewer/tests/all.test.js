// One process, so that the tests share a browser.
import "./playing.js";
import "./files.js";
import "./live.js";
