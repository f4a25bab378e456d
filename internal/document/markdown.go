package document

func readMarkdown(b *builder, text string) { readText(b, text) }

func readHTML(*builder, string) error { return unsupported("HTML") }
