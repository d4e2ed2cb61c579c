// Sets the MathML of formulas.py.

#let accents = ("→": "\u{20d7}", "←": "\u{20d6}", "↔": "\u{20e1}")
#let marks-over = ("¯": math.overline, "‾": math.overline, "⏞": math.overbrace, "⎴": math.overbracket)
#let marks-under = ("_": math.underline, "\u{332}": math.underline, "⏟": math.underbrace, "⎵": math.underbracket)
// The bold and italic of formulas lack accents, so words take those of the text.
#let words(body, ..style) = box(context text(font: ("New Computer Modern", ..text.font), ..style, body))
#let styles = (
  monospace: raw,
  bold: words.with(weight: "bold"),
  italic: words.with(style: "italic"),
  sans-serif: it => math.sans(text(it)),
)
#let column-start = $&$.body

#let character(text) = if text.codepoints().len() == 1 { [#symbol(text)] } else { [#text] }
#let is-fence(node) = node.tag == "mo" and node.attributes.at("stretchy", default: none) == "true"
#let is-growing(node) = is-fence(node) and "minsize" not in node.attributes

#let token(node) = {
  let (tag, attributes, text) = node
  let style = attributes.at("mathvariant", default: none)
  if text in ("", "\u{2061}") { return [] }
  if style == "monospace" or tag == "mtext" and style in styles.keys() { return styles.at(style)(text) }
  if tag in ("mtext", "mn") { return [#text] }
  if text.match(regex("^[a-zA-Z]{2,}$")) != none { return math.op(text) }
  if "minsize" in attributes {
    return math.stretch(character(text), size: float(attributes.minsize.trim("%")) / 100 * 1em)
  }
  if text == ":=" { return [#sym.colon.eq] }
  if text == "*" { return [#sym.ast.op] }
  if style == "normal" or tag == "mo" { math.upright(character(text)) } else { character(text) }
}

// Each cell is its side and its content.
#let matrix(rows, is-aligned) = {
  let placed((side, body)) = {
    if side == "left" { column-start + body } else if side == "right" { body + column-start } else { body }
  }
  let equation(halves) = math.display(halves.at(0) + column-start + halves.at(1, default: []))
  let cells(row) = if is-aligned { row.map(array.last).chunks(2).map(equation) } else { row.map(placed) }
  math.mat(delim: none, column-gap: 1em, row-gap: 0.4em, ..rows.map(cells))
}

// Typst allows few nested calls, so this makes only one for each level.
#let formula(node) = {
  let (tag, attributes, children) = node
  if tag in ("mi", "mn", "mo", "mtext", "ms") { return token(node) }
  if tag == "mspace" { return h(float(attributes.width.trim("em")) * 1em) }
  if attributes.at("class", default: none) == "function" { return math.op(children.first().text) }
  if tag == "mtable" {
    let rows = ()
    for row in children {
      let cells = ()
      for cell in row.children { cells.push((cell.attributes.at("columnalign", default: none), formula(cell))) }
      rows.push(cells)
    }
    return matrix(rows, "class" in attributes)
  }
  if children.len() == 3 and children.first().text == "(" and "linethickness" in children.at(1).attributes {
    return math.binom(..children.at(1).children.map(formula))
  }

  let parts = ()
  for child in children {
    let is-middle = is-fence(child) and child.attributes.at("form", default: none) == "infix"
    // Within a line, Typst would set the cells of a matrix as small as an index.
    let is-matrix = child.tag == "mtable" and children.any(is-fence)
    let part = formula(child)
    parts.push(if is-middle { math.mid(part) } else if is-matrix { math.display(part) } else { part })
  }
  let all = parts.sum(default: [])
  let (first, second, third) = (..parts, [], [], []).slice(0, 3)
  let mark = if children.len() == 2 and children.last().tag == "mo" { children.last().text } else { "" }
  let is-accent = mark.codepoints().len() == 1 and children.last().attributes.at("accent", default: "") == "true"
  // Pandoc does not know that these have their limits below in a displayed formula.
  let base = if children.len() > 0 and children.first().text in "⨁⨂⨀⨄⨆".clusters() { first }
    else { math.scripts(first) }
  let is-arrow = children.len() > 0 and children.first().text in accents
  let limits = math.limits(if is-arrow { math.stretch(first) } else { first })

  if tag == "msub" { math.attach(base, b: second) }
  else if tag == "msup" and mark.match(regex("^[′″‴⁗]$")) != none {
    math.attach(first, tr: math.primes("′″‴⁗".clusters().position(it => it == mark) + 1))
  }
  else if tag == "msup" { math.attach(base, t: second) }
  else if tag == "msubsup" { math.attach(base, b: second, t: third) }
  else if tag == "mover" and mark in marks-over { marks-over.at(mark)(first) }
  else if tag == "munder" and mark in marks-under { marks-under.at(mark)(first) }
  else if tag == "mover" and is-accent { math.accent(first, accents.at(mark, default: mark)) }
  else if tag == "mover" { math.attach(limits, t: second) }
  else if tag == "munder" { math.attach(limits, b: second) }
  else if tag == "munderover" { math.attach(limits, b: second, t: third) }
  else if tag == "mfrac" and "linethickness" in attributes { math.vec(delim: none, first, second) }
  else if tag == "mfrac" { math.frac(first, second) }
  else if tag == "msqrt" { math.sqrt(all) }
  else if tag == "mroot" { math.root(second, first) }
  else if tag == "mphantom" { hide(all) }
  else if tag == "menclose" and attributes.notation == "box" {
    box(stroke: 0.4pt, inset: (x: 2pt), outset: (y: 3pt), $all$)
  }
  else if tag == "menclose" { math.cancel(all) }
  else if tag == "mstyle" and "displaystyle" in attributes {
    if attributes.displaystyle == "true" { math.display(all) } else { math.inline(all) }
  }
  else if children.len() > 1 and (children.first(), children.last()).any(is-growing) { math.lr(all) }
  else { all }
}
