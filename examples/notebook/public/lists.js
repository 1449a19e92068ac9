// Lists that follow their rows without disturbing whoever is using them.

import { find, focusHeading } from "./view.js";

/**
 * Gives the list one item for each row. An item that stays is never moved, or it would lose the focus.
 * @template {{ id: string }} T
 * @param {HTMLElement} list
 * @param {T[]} rows always in the same order
 * @param {{ template: string, connect: (item: HTMLElement, row: T) => void, show?: (item: HTMLElement, row: T) => void }} kind
 */
export function showList(list, rows, kind) {
  const focused = [...list.children].findIndex((item) => item.contains(document.activeElement));
  const wanted = new Set(rows.map((row) => row.id));
  const items = new Map();
  for (const item of [...list.children]) {
    const id = item.getAttribute("data-id") ?? "";
    if (wanted.has(id)) items.set(id, item);
    else item.remove();
  }
  let next = list.firstElementChild;
  for (const row of rows) {
    let item = items.get(row.id);
    if (item) next = item.nextElementSibling;
    else {
      const { content } = find(kind.template, HTMLTemplateElement);
      item = list.insertBefore(document.importNode(find("*", HTMLElement, content), true), next);
      item.dataset.id = row.id;
      kind.connect(item, row);
    }
    kind.show?.(item, row);
  }
  if (focused >= 0 && !list.contains(document.activeElement)) focusNear(list, focused);
}

/**
 * The item takes the focus and not one of its controls, so that a key which is still down does nothing.
 * @param {HTMLElement} list
 * @param {number} place of the item that has gone
 */
function focusNear(list, place) {
  const items = [...list.children];
  const near = [...items.slice(place), ...items.slice(0, place).reverse()].find((item) => item.matches("li:not([hidden])"));
  if (!(near instanceof HTMLElement)) return focusHeading();
  near.tabIndex = -1;
  near.focus();
}
