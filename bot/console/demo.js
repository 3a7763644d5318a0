// Keeps countdowns running, as Discord does, and the seat across a reload.
const picker = document.querySelector("#viewer-picker");
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
let seat = sessionStorage.getItem("seat");
let drawnAt; // the simulated time at which the page was last drawn
let ahead; // how many milliseconds the simulated clock is ahead of this computer's

// The page may have been drawn long before it was opened, so the demo is asked for the time.
async function readClock() {
  ahead = (await (await fetch("/now")).json()) * 1000 - Date.now();
}

picker.addEventListener("change", () => sessionStorage.setItem("seat", picker.value));

function keepUp() {
  if (!window.simcordPreview?.ready) return;
  if (seat && seat !== picker.value && [...picker.options].some((each) => each.value === seat)) {
    picker.value = seat;
    picker.dispatchEvent(new Event("change"));
  }
  seat = null;

  const { presentationTime, locale } = window.simcordPreview.profile;
  if (presentationTime !== drawnAt) {
    drawnAt = presentationTime;
    readClock();
  }
  if (ahead === undefined) return; // until the demo has told the time
  const words = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
  for (const time of document.querySelectorAll("time.discord-timestamp[datetime]")) {
    if (/\d:\d\d/.test(time.textContent)) continue; // a time of day
    const seconds = (Date.parse(time.dateTime) - Date.now() - ahead) / 1000;
    const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? UNITS.at(-1);
    const said = words.format(Math.round(seconds / size), unit);
    if (time.textContent !== said) time.textContent = said;
  }
}

setInterval(keepUp, 250);
new MutationObserver(keepUp).observe(document.body, { childList: true, subtree: true });
