// Pictures and tables, made to fit the page. `convert` sets the elements inside them.

#import "samples.typ": kept-together, shade

#let (widest, tallest) = (470pt, 560pt)
#let alignments = (AlignLeft: left, AlignRight: right, AlignCenter: center, AlignDefault: start)
// A table of so many columns holds no prose, and its cells cannot be wrapped.
#let many-columns = 7

#let shrunk-to-fit(body) = layout(size => {
  let width = measure(body).width
  if width <= size.width { body }
  else { scale(size.width / width * 100%, reflow: true, box(width: width, body)) }
})

#let stated-sizes(attributes) = {
  let length(text) = float(text.trim(regex("%|pt"))) * if text.ends-with("%") { 1% } else { 1pt }
  attributes.last().map(((key, value)) => (key, length(value))).to-dict()
}

#let picture(attributes, file) = context {
  let (sizes, natural) = (stated-sizes(attributes), measure(image(file)))
  let shape = natural.width / natural.height
  let most = calc.min(widest, tallest * shape)
  let width = if "height" in sizes { sizes.height * shape } else { sizes.at("width", default: auto) }
  if type(width) == ratio {
    box(width: width, layout(size => align(center, image(file, width: calc.min(size.width, most)))))
  } else {
    box(image(file, width: if width == auto { auto } else { calc.min(width, most) }))
  }
}

#let captioned(body, caption) = block(width: 100%, align(center, {
  block(sticky: caption != [], body)
  set par(justify: false)
  if caption != [] { block(above: 0.8em, text(size: 0.9em, caption)) }
}))

#let ruled-table((_, (_, caption), columns, (_, head), bodies, (_, foot)), convert) = {
  let cells(rows, wrap: it => it, ..style) = for (_, row) in rows {
    for (_, side, rowspan, colspan, body) in row {
      let own = if body.any(it => it.t == "CodeBlock") { (align: top, inset: 2pt) }
        else if side.t != "AlignDefault" { (align: alignments.at(side.t) + horizon) }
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
  let fitted = layout(size => {
    if columns.len() >= many-columns and measure(body).height < tallest { shrunk-to-fit(body) }
    else { kept-together(body, size.width) }
  })
  captioned(fitted, convert(caption))
}

// Typst cannot flow text around a picture, so whole paragraphs stand beside it until it ends.
#let illustrated((first, ..caption), paragraphs, convert) = layout(size => {
  let (attributes, ..rest) = first.c.first().c
  let share = stated-sizes(attributes).at("width", default: 40%)
  let width = if type(share) == ratio { share * size.width } else { calc.min(share, size.width) }
  let full-width = (t: "Image", c: (("", (), (("width", "100%"),)), ..rest))
  let beside = captioned(convert((full-width,)), text(size: 0.9em, convert(caption)))
  let (height, free) = (measure(beside, width: width).height, size.width - width - 12pt)
  let start(count) = paragraphs.slice(0, count).sum(default: [])
  let count = 0
  while free > size.width / 4 and count < paragraphs.len() and measure(start(count), width: free).height < height {
    count += 1
  }
  grid(columns: (1fr, width), column-gutter: 12pt, start(count), block(breakable: false, beside))
  paragraphs.slice(count).sum(default: [])
})
