// Builds the page's elements. Strings become text nodes, so nothing that a student wrote can become markup.

export function byId(id) {
  return document.getElementById(id);
}

/** Children that are false, null or empty are left out. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function fill(id, ...children) {
  byId(id).replaceChildren(...children.filter(Boolean));
}

/** What a user wrote, in its own direction. */
export function usersText(text) {
  return element("p", { className: "text", dir: "auto" }, text);
}

export function number(value) {
  return value.toLocaleString("en", { maximumFractionDigits: 2 });
}

export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}
