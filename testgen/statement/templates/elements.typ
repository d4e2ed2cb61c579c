// Sets pandoc's tree, with the elements that preparing.py and formulas.py add.
// `letter` is the problem's, and keeps its pictures apart from those of the others.

#import "formulas.typ": formula
#import "samples.typ": code-block, dialogue, rule, sample, shade

#let wrappers = (
  Emph: emph, Strong: strong, Underline: underline, Strikeout: strike, SmallCaps: smallcaps,
  Superscript: super.with(typographic: false), Subscript: sub.with(typographic: false),
  Plain: it => it, Note: footnote, BlockQuote: block.with(stroke: (left: 2pt + luma(200)), inset: (left: 1em, y: 0.3em)),
)
#let alignments = (AlignLeft: left, AlignRight: right, AlignCenter: center, AlignDefault: start)
#let counters = (LowerAlpha: "a", UpperAlpha: "A", LowerRoman: "i", UpperRoman: "I")

#let is-illustration(node) = node.t == "Div" and "illustration" in node.c.first().at(1)

#let shrunk-to-fit(body) = layout(size => {
  let width = measure(body).width
  if width <= size.width { body } else { scale(size.width / width * 100%, reflow: true, box(width: width, body)) }
})

#let equation(tree) = {
  if tree.attributes.display == "block" { block(width: 100%, shrunk-to-fit(math.equation(block: true, formula(tree)))) }
  else { math.equation(formula(tree)) }
}

#let length(text) = {
  if text.ends-with("%") { calc.min(float(text.trim("%")), 100) * 1% } else { float(text.trim("pt")) * 1pt }
}

#let picture(((.., sizes), _, (name, _)), letter) = {
  // PDF/A, by which missing glyphs are found, cannot hold every picture. Only an SVG has text to check.
  if "proof" in sys.inputs and not name.ends-with(".svg") { return }
  let sizes = sizes.map(((key, value)) => (key, length(value))).to-dict()
  box(image(letter + "-" + name, fit: "contain", ..sizes))
}

#let captioned(body, caption) = block(width: 100%, align(center, {
  block(sticky: caption != [], body)
  if caption != [] { block(above: 0.8em, text(size: 0.9em, caption)) }
}))

#let ruled-table((_, (_, caption), columns, (_, head), bodies, (_, foot)), convert) = {
  let cells(rows, wrap: it => it, ..style) = for (_, row) in rows {
    for (_, side, rowspan, colspan, body) in row {
      let own = if side.t != "AlignDefault" { (align: alignments.at(side.t) + horizon) }
      (table.cell(rowspan: rowspan, colspan: colspan, ..own, ..style, wrap(convert(body))),)
    }
  }
  let rows = bodies.map(((.., head, rows)) => head + rows).sum(default: ()) + foot
  set par(justify: false)
  let body = table(
    columns: calc.max(columns.len(), 1),
    align: (x, _) => alignments.at(columns.at(x).first().t) + horizon,
    ..if head.len() > 0 { (table.header(..cells(head, wrap: strong, fill: shade)),) },
    ..cells(rows),
  )
  captioned(block(breakable: rows.len() > 10, body), convert(caption))
}

// Typst cannot flow text around a picture, so whole paragraphs stand beside it until it ends.
#let illustrated(node, paragraphs, convert) = layout(size => {
  let (first, ..caption) = node.c.last()
  let (attributes, ..rest) = first.c.first().c
  let share = length(attributes.last().to-dict().at("width", default: "40%"))
  let width = if type(share) == ratio { share * size.width } else { share }
  let beside = {
    set par(justify: false)
    captioned(convert(((t: "Image", c: (("", (), (("width", "100%"),)), ..rest)),)), text(size: 0.9em, convert(caption)))
  }
  let (height, free) = (measure(beside, width: width).height, size.width - width - 12pt)
  let count = 0
  while free > size.width / 4 and count < paragraphs.len() and measure(paragraphs.slice(0, count).sum(default: []), width: free).height < height {
    count += 1
  }
  grid(columns: (1fr, width), column-gutter: if count > 0 { 12pt } else { 0pt }, paragraphs.slice(0, count).sum(default: []), block(breakable: false, beside))
  paragraphs.slice(count).sum(default: [])
})

#let convert(nodes, letter) = {
  let inner(nodes) = convert(nodes, letter)
  let next = 0
  []
  for (index, node) in nodes.enumerate() {
    if index < next { continue }
    let (t, c) = (node.t, node.at("c", default: none))
    if t == "Str" [#c]
    else if t in ("Space", "SoftBreak") [ ]
    else if t == "LineBreak" { linebreak() }
    else if t in wrappers { wrappers.at(t)(convert(c, letter)) }
    else if t == "Para" and c.all(it => it.t in ("Image", "Space", "SoftBreak")) { align(center, block(convert(c, letter))) }
    else if t == "Para" { if index > 0 { parbreak() } + convert(c, letter) + parbreak() }
    else if t == "Code" { if c.last().len() < 30 { box(raw(c.last())) } else { raw(c.last()) } }
    else if t == "Formula" { equation(node.mathml) }
    else if t == "Quoted" {
      let (open, close) = if c.first().t == "SingleQuote" { ("‘", "’") } else { ("“", "”") }
      [#open#convert(c.last(), letter)#close]
    }
    else if t == "Link" { link(c.last().first(), underline(offset: 2pt, stroke: 0.3pt, inner(c.at(1)))) }
    else if t == "Image" { picture(c, letter) }
    else if t == "Header" { heading(level: calc.max(c.first(), 2), convert(c.last(), letter)) }
    else if t == "CodeBlock" { code-block(c.last()) }
    else if t == "Sample" { sample(node) }
    else if t == "Dialogue" { dialogue(node) }
    else if t == "BulletList" { list(..c.map(inner)) }
    else if t == "OrderedList" {
      let ((start, style, _), items) = c
      enum(start: start, numbering: counters.at(style.t, default: "1") + ".", ..items.map(inner))
    }
    else if t == "DefinitionList" { terms(..c.map(((term, meanings)) => (inner(term), inner(meanings.sum(default: ()))))) }
    else if t == "LineBlock" { block(c.map(inner).join(linebreak())) }
    else if t == "HorizontalRule" { line(length: 100%, stroke: rule) }
    else if t == "Table" { ruled-table(c, inner) }
    else if t == "Figure" { captioned(inner(c.last()), inner(c.at(1).last())) }
    else if is-illustration(node) {
      let rest = nodes.slice(index + 1)
      let count = rest.position(it => it.t != "Para")
      let paragraphs = rest.slice(0, count)
      next = index + 1 + paragraphs.len()
      illustrated(node, paragraphs.map(it => inner((it,))), inner)
    }
    else if t == "Div" {
      let body = convert(c.last(), letter)
      if "center" in c.first().at(1) { block(width: 100%, align(center, body)) } else { parbreak() + body + parbreak() }
    }
    else { panic("unknown element " + t) }
  }
}
