// Rows that hold other rows: the branches of a tree, and groups that are folded.

import { attributesOf } from "../dom/text.ts";
import { boxOf, isVisible } from "../dom/visibility.ts";
import { hasHandler } from "../naming/roles.ts";
import { hasLetterOrDigit, quote } from "../text/strings.ts";
import type { Sign } from "./listing.ts";
import type { Row } from "./rows.ts";

/** A row that can be unfolded. */
export interface Branch {
  row: Row;
  /** What is clicked to unfold it; null if only ARIA says that it is folded. */
  control: Element | null;
  /** The cell that the control stands in, before the text. */
  column: number;
}

const CONTROL_NAME = /(?<![a-z])(tree|expand|unfold|toggler|group-toggle)|展开/i;
const OTHER_NAME = /del(ete)?(?![a-z])|remove|trash|edit|(?<![a-z])add|drag|check|删除|编辑|新增|添加/i;
const OPEN_NAME = /expanded|(^|[-_ ])(is-)?open($|[-_ ])/i;
const FOLDED_NAME = /plus|collapsed|closed/i;
/** A child begins further in than its parent by more than this many pixels. */
const MIN_INDENT = 2.5;
/** These open a menu or change the record. */
const OTHER_CONTROLS =
  "[aria-haspopup],[role=switch],[role=checkbox],[role=combobox],input,[class*=dropdown],[data-bs-toggle=dropdown]";
/** A tree is drawn in one of the first columns. */
const TREE_COLUMNS = 4;

/** The texts of the rows whose control has been tried. */
const tried = new Set<string>();

export function forgetTried(): void {
  tried.clear();
}

export function markTried({ row }: Branch, rows: Row[]): void {
  tried.add(keyOf(row, rows));
}

/** A branch is known by its text, and by how many above it read the same. */
function keyOf(row: Row, rows: Row[]): string {
  const text = row.texts.join();
  const twins = rows
    .slice(0, rows.indexOf(row))
    .filter((other) => other.texts[0] === row.texts[0] && other.texts.join() === text);
  return `${twins.length} ${text}`;
}

function branchOf(row: Row): Branch | null {
  const { el, cells } = row.drawn;
  for (const [column, cell] of cells.slice(0, TREE_COLUMNS).entries()) {
    const control = cell?.text && cell.el.firstElementChild ? controlBeforeText(cell.el) : undefined;
    if (control) return { row, control, column };
  }
  const isStatedBranch = el.ariaExpanded !== null && el.ariaLevel !== null;
  return isStatedBranch ? { row, control: null, column: 0 } : null;
}

function controlBeforeText(cell: Element): Element | undefined {
  const named = [...cell.querySelectorAll("*")].filter((el) => {
    const names = attributesOf(el, ["class", "aria-label", "title"]).join(" ");
    return (el.ariaExpanded !== null || CONTROL_NAME.test(names)) && !OTHER_NAME.test(names);
  });
  return named.find((el) => {
    const isBare = !hasLetterOrDigit(el.textContent) || el.matches("[class*=material-]");
    const invitesClick = hasHandler(el) || el.matches("button,a,[role=button]");
    return isBare && invitesClick && !el.closest(OTHER_CONTROLS) && isVisible(el) && boxOf(el).left < textStartOf(cell);
  });
}

/** Where the cell's first word begins. */
function textStartOf(cell: Element): number {
  const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (!hasLetterOrDigit(walker.currentNode.nodeValue ?? "")) continue;
    const range = new Range();
    range.selectNode(walker.currentNode);
    return range.getBoundingClientRect().left;
  }
  return -Infinity;
}

function indentOf(row: Row | undefined, column: number): number {
  const cell = row?.drawn.cells[column];
  return cell ? textStartOf(cell.el) - boxOf(cell.el).left : -Infinity;
}

function isOpen({ row, control, column }: Branch, next: Row | undefined): boolean {
  const stated = control?.ariaExpanded ?? row.drawn.el.ariaExpanded;
  if (stated !== null) return stated === "true";
  if (row.kind === "note") return next?.kind !== "note" && next !== undefined;
  const parts = control ? [control, ...control.querySelectorAll("*")] : [];
  const names = parts.map((part) => part.getAttribute("class")).join(" ");
  if (FOLDED_NAME.test(names)) return false;
  return OPEN_NAME.test(names) || indentOf(next, column) > indentOf(row, column) + MIN_INDENT;
}

/** The rows that hide others. */
function* foldedAmong(rows: Row[]): Generator<Branch> {
  for (const [at, row] of rows.entries()) {
    const branch = branchOf(row);
    if (branch && !isOpen(branch, rows[at + 1])) yield branch;
  }
}

export function firstUntried(rows: Row[]): Branch | undefined {
  return foldedAmong(rows).find(({ row }) => !tried.has(keyOf(row, rows)));
}

/** A control that has shown nothing when it was tried is a leaf's, unless ARIA says that the row is folded still. */
function hidesRows({ row, control }: Branch, rows: Row[]): boolean {
  const isStatedBranch =
    (control?.ariaExpanded ?? row.drawn.el.ariaExpanded) === "false" && row.drawn.el.ariaLevel !== null;
  return isStatedBranch || !tried.has(keyOf(row, rows));
}

/** Takes the rows of one page from the top. A stated total counts only those at the top level. */
export class TreeReader {
  private top: { column: number; indent: number } | null = null;

  read(rows: Row[]): { nested: number; signs: Sign[] } {
    let nested = 0;
    for (const row of rows.filter(({ kind }) => kind === "data")) {
      const branch = this.top ? null : branchOf(row);
      if (branch) this.top = { column: branch.column, indent: indentOf(row, branch.column) };
      if (this.top && indentOf(row, this.top.column) > this.top.indent + MIN_INDENT) nested++;
    }
    const name = foldedAmong(rows)
      .find((branch) => hidesRows(branch, rows))
      ?.row.texts.find(Boolean);
    const signs: Sign[] = name
      ? [{ name: "collapsed", detail: `the row ${quote(name)} is folded, and may hide others` }]
      : [];
    return { nested, signs };
  }
}
