// Playing a recording that the reader attaches. It is read through a blob: address, so nothing is sent.

const times = dataOf("times"); // the second at which each sentence starts, or null
const player = byId("player");

function say(message) {
  byId("player-message").textContent = message;
}

function attach({ target: { files: [file] } }) {
  if (!file) return;
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(file);
  player.onerror = () => say(`This browser can't play ${file.name}. Attach it as MP3, MP4, WAV or WebM.`);
  player.onloadedmetadata = () => {
    root.classList.toggle("video", player.videoWidth > 0);
    seek(readingSentence());
  };
  for (const type of ["play", "pause", "seeked", "volumechange", "ratechange"]) player[`on${type}`] = releaseKeys;
  say("");
  root.classList.add("attached");
  byId("dock").hidden = false;
  if (nav.matches(":popover-open")) nav.hidePopover();
  focusText();
}

// The browser's controls keep every key to themselves while they have the focus, which a click gives them.
function releaseKeys() {
  if (document.activeElement === player && player.matches(":hover")) focusText();
}

// Moves the recording to a sentence, and tells whether it could.
function seek(number) {
  const seconds = times[number] ?? null;
  if (!player.readyState || seconds === null) return false;
  const isInside = seconds < player.duration;
  say(isInside ? "" : "The recording ends before this point. Is it the right file?");
  if (isInside) player.currentTime = seconds;
  return isInside;
}

function play() {
  // A pause may interrupt the start, and onerror reports a file that can't be played.
  player.play().catch(() => {});
}

function playFrom(number) {
  if (seek(number)) play();
}

function playOrPause() {
  if (player.paused && player.readyState) play();
  else player.pause();
}
