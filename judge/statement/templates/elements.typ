// Sets pandoc's tree, with the elements that preparing.py and formulas.py add.
// `letter` is the problem's, and keeps its pictures apart from those of the others.

#import "figures.typ": captioned, illustrated, picture, ruled-table, shrunk-to-fit
#import "formulas.typ": formula
#import "samples.typ": code-block, dialogue, rule, sample

#let wrappers = (
  Plain: it => it,
  Emph: emph,
  Strong: strong,
  Underline: underline,
  Strikeout: strike,
  SmallCaps: smallcaps,
  Superscript: super.with(typographic: false),
  Subscript: sub.with(typographic: false),
  Note: footnote,
  BlockQuote: block.with(stroke: (left: 2pt + luma(200)), inset: (left: 1em, y: 0.3em)),
)
#let counters = (LowerAlpha: "a", UpperAlpha: "A", LowerRoman: "i", UpperRoman: "I")
#let long-word = regex("[!-~]{60}")

// A word that would run off the page may be broken anywhere, since a line can end after each box.
#let wrappable(text, make) = {
  if text.contains(long-word) { text.clusters().map(it => box(make(it))).join() } else { make(text) }
}

// The box keeps short code on one line, and its blanks from stretching.
#let code(text) = if text.len() < 30 { box(raw(text)) } else { wrappable(text, raw) }

#let is-tall(node) = {
  let is-stacked = node.tag in ("mtable", "munderover") or "displaystyle" in node.attributes
  is-stacked or node.tag in ("munder", "mover") and node.children.last().tag != "mo" or node.children.any(is-tall)
}

#let equation(tree) = {
  // Typst would let it reach into the lines above and below.
  set text(top-edge: "bounds", bottom-edge: "bounds") if is-tall(tree)
  if tree.attributes.display == "inline" { math.equation(formula(tree)) }
  else { block(width: 100%, shrunk-to-fit(math.equation(block: true, formula(tree)))) }
}

#let has-class(node, name) = node.t == "Div" and name in node.c.first().at(1)
#let is-pictures(nodes) = nodes.all(it => it.t in ("Image", "Space", "SoftBreak"))

#let convert(nodes, letter) = {
  let inner(nodes) = convert(nodes, letter)
  let next = 0
  []
  for (index, node) in nodes.enumerate() {
    if index < next { continue }
    let (t, c) = (node.t, node.at("c", default: none))
    if t == "Str" { wrappable(c, it => [#it]) }
    else if t in ("Space", "SoftBreak") [ ]
    else if t == "LineBreak" { linebreak() }
    else if t in wrappers { wrappers.at(t)(convert(c, letter)) }
    else if t == "Para" and is-pictures(c) { align(center, block(convert(c, letter))) }
    else if t == "Para" { if index > 0 { parbreak() } + convert(c, letter) + parbreak() }
    else if t == "Code" { code(c.last()) }
    else if t == "Formula" { equation(node.mathml) }
    else if t == "Quoted" {
      let (open, close) = if c.first().t == "SingleQuote" { ("‘", "’") } else { ("“", "”") }
      [#open#convert(c.last(), letter)#close]
    }
    else if t == "Link" { link(c.last().first(), underline(offset: 2pt, stroke: 0.3pt, inner(c.at(1)))) }
    else if t == "Image" { picture(c.first(), letter + "-" + c.last().first()) }
    else if t == "Header" { heading(level: calc.max(c.first(), 2), convert(c.last(), letter)) }
    else if t == "CodeBlock" { code-block(c.last()) }
    else if t == "Sample" { sample(node) }
    else if t == "Dialogue" { dialogue(node) }
    else if t == "BulletList" { list(..c.map(inner)) }
    else if t == "OrderedList" {
      let ((start, style, _), items) = c
      enum(start: start, numbering: counters.at(style.t, default: "1") + ".", ..items.map(inner))
    }
    else if t == "DefinitionList" {
      terms(..c.map(((term, meanings)) => terms.item(inner(term), inner(meanings.sum(default: ())))))
    }
    else if t == "LineBlock" { block(c.map(inner).join(linebreak())) }
    else if t == "HorizontalRule" { line(length: 100%, stroke: rule) }
    else if t == "Table" { ruled-table(c, inner) }
    else if t == "Figure" { captioned(inner(c.last()), inner(c.at(1).last())) }
    else if has-class(node, "illustration") {
      let rest = nodes.slice(index + 1)
      let count = rest.position(it => it.t != "Para")
      let paragraphs = rest.slice(0, count)
      next = index + 1 + paragraphs.len()
      illustrated(c.last(), paragraphs.map(it => inner((it,))), inner)
    }
    else if has-class(node, "center") { block(width: 100%, align(center, convert(c.last(), letter))) }
    else { panic("unknown element " + t) }
  }
}
