// One picture, on a page of its own size.
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#image(json("data.json"))
