// The typing page. Text reaches the page only through textContent, never as HTML.
"use strict";

const [box, method, list, nothing, why, problem, announcer] = [
  "text", "method", "suggestions", "nothing", "why", "problem", "status",
].map((id) => document.getElementById(id));

let suggestions = [];
let marked = 0;
let dismissed = false; // after Esc, Tab moves the focus as usual
let addedSpaceAt = null; // the caret after a word that was just taken
let latest = null; // the newest question: its text and method, and a promise of its answer

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function address(path, parameters) {
  return `${path}?${new URLSearchParams(parameters)}`;
}

function link(text, path, parameters) {
  return element("a", { href: address(path, parameters) }, text);
}

// The server counts code points, and JavaScript counts UTF-16 units.
function lastCharacters(text, count) {
  return count ? Array.from(text.slice(-2 * count)).slice(-count).join("") : "";
}

function beforeCaret() {
  return lastCharacters(box.value.slice(0, box.selectionStart), Number(box.dataset.window));
}

function ask() {
  const question = { q: beforeCaret(), method: method.value };
  if (latest?.q === question.q && latest.method === question.method && !latest.failed) return;
  latest = question;
  dismissed = false;
  // POST keeps the text out of addresses, which servers and proxies log.
  const body = new URLSearchParams({ ...question, explain: 1 });
  question.answered = fetch(box.dataset.api, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ error: "The server does not answer. Is nextword serve still running?" }))
    .then((answer) => {
      question.failed = !Array.isArray(answer);
      if (question === latest) show(question.failed ? [] : answer, answer.error ?? "");
    });
}

function show(answer, error) {
  suggestions = answer;
  problem.textContent = error;
  nothing.hidden = answer.length > 0 || Boolean(error);
  const best = Math.max(...answer.map(({ score }) => score));
  list.replaceChildren(...answer.map((each, place) => option(each, place, each.score / best)));
  announcer.textContent = answer.map(({ word }) => word).join(", ") || "No suggestions";
  mark(0);
}

// A number too small for these decimal places still shows its first digit.
function rounded(number, places) {
  return Math.abs(number) < 10 ** -places ? number.toPrecision(1) : number.toFixed(places);
}

function option({ word, score, probability }, place, share) {
  const bar = element("span", { className: "bar" });
  bar.style.setProperty("--share", share);
  const label = probability === undefined ? rounded(score, 3) : `${rounded(100 * probability, 1)}%`;
  const item = element(
    "li",
    { id: `suggestion${place}`, onclick: () => take(word), onpointermove: () => mark(place) },
    element("bdi", { className: "word" }, word),
    bar,
    element("span", { className: "number" }, label),
  );
  item.setAttribute("role", "option");
  return item;
}

function mark(place) {
  marked = place;
  [...list.children].forEach((item, n) => item.setAttribute("aria-selected", n === place));
  if (suggestions[place]) box.setAttribute("aria-activedescendant", list.children[place].id);
  else box.removeAttribute("aria-activedescendant");
  why.hidden = !suggestions[place]?.explanation;
  if (!why.hidden) explain(suggestions[place]);
}

function explain({ word, explanation }) {
  const rows = explanation.contexts.map((each) => evidence(each, explanation));
  const terms = Object.entries(explanation.terms)
    .filter(([, value]) => value !== 0)
    .map(([name, value]) =>
      element("div", {}, element("dt", {}, name), element("dd", {}, rounded(value, 2))),
    );
  why.querySelector("h2").textContent = `Why “${word}”`;
  why.querySelector("tbody").replaceChildren(...rows);
  why.querySelector(".terms").replaceChildren(...terms);
  why.querySelector("#sql").href = address(box.dataset.database, { sql: explanation.sql });
}

function evidence({ context, context_id, count, total }, explanation) {
  const { database, phrase } = box.dataset;
  const matched = context_id === explanation.context_id;
  const name = phrase && context ? link(context, phrase, { q: context }) : context || "anything";
  const row = (text) =>
    link(text, `${database}/ngram`, { context: context_id, word: explanation.word_id });
  // A model without counts says only which context matched.
  const seen = count ? row(count.toLocaleString("en")) : matched ? row("yes") : "–";
  return element(
    "tr",
    { className: matched ? "matched" : "" },
    element("td", {}, name),
    element("td", { className: "number" }, seen),
    element("td", { className: "number" }, total?.toLocaleString("en") ?? "–"),
  );
}

function write(text, start, end) {
  box.focus();
  box.setSelectionRange(start, end);
  // Unlike setRangeText, this can be undone.
  if (!document.execCommand("insertText", false, text)) box.setRangeText(text, start, end, "end");
}

// Takes `word`, or else the marked one, from the answer to the text as it is now.
async function take(word) {
  ask();
  const question = latest;
  await question.answered;
  const chosen = word ? suggestions.find((each) => each.word === word) : suggestions[marked];
  if (question !== latest || !chosen) return;
  const start = box.selectionStart - lastCharacters(question.q, chosen.replaces).length;
  const end = box.selectionEnd + Number(box.value[box.selectionEnd] === " ");
  const touchesPunctuation = /[,.;:!?)]$/.test(box.value.slice(0, start));
  write(`${touchesPunctuation ? " " : ""}${chosen.word} `, start, end);
  addedSpaceAt = box.selectionStart;
  ask();
}

box.addEventListener("keydown", (event) => {
  if (event.isComposing || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) return;
  if (event.key === "Escape") dismissed = true;
  if (dismissed || !suggestions.length) return;
  // In the middle of the text, the arrows move the caret.
  const atEnd = box.selectionStart === box.value.length;
  if (event.key === "Tab") take();
  else if (event.key === "ArrowDown" && atEnd) mark((marked + 1) % suggestions.length);
  else if (event.key === "ArrowUp" && marked > 0) mark(marked - 1);
  else return;
  event.preventDefault();
});

// Punctuation typed straight after a taken word goes before the space that came with it.
box.addEventListener("beforeinput", (event) => {
  const caret = box.selectionStart;
  const follows = caret === addedSpaceAt;
  addedSpaceAt = null;
  if (follows && event.cancelable && /^[,.;:!?]$/.test(event.data ?? "")) {
    event.preventDefault();
    write(event.data, caret - 1, caret);
    ask();
  }
});

for (const name of ["input", "click", "keyup"]) box.addEventListener(name, ask);
method.addEventListener("change", ask);
// A tap on a word must leave the focus, and so a phone's keyboard, where it is.
list.addEventListener("mousedown", (event) => event.preventDefault());
ask();
