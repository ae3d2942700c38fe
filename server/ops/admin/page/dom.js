// Whatever comes from the server goes into the page as text, never as markup.

export const byId = (id) => document.getElementById(id);
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const countOf = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Leaves the same text alone, so that it can be selected and copied. */
export function setText(element, text) {
  if (element.textContent !== String(text)) {
    element.textContent = text;
  }
}

export function onSubmit(id, handle) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    handle();
  };
}

/**
 * Returns a function that shows a list in `parent`. An item keeps its element for as long as it
 * keeps its key, so that a click is never lost, and never lands on another item's button.
 */
export function keyedList(parent, keyOf, create, update = () => {}) {
  const elements = new Map();
  return (items) => {
    const keys = new Set(items.map(keyOf));
    for (const [key, element] of elements) {
      if (!keys.has(key)) {
        element.remove();
        elements.delete(key);
      }
    }
    for (const item of items) {
      if (!elements.has(keyOf(item))) {
        elements.set(keyOf(item), parent.appendChild(create(item)));
      }
      update(elements.get(keyOf(item)), item);
    }
  };
}

/** A box that shows a live value, until someone edits it. */
export function liveInput(input) {
  input.addEventListener("input", () => input.classList.add("edited"));
  return input;
}

export const isEdited = (input) => input.classList.contains("edited");
export const forgetEdit = (input) => input.classList.remove("edited");

export function showLive(input, value) {
  if (!isEdited(input) && input.value !== String(value)) {
    input.value = value;
  }
}
