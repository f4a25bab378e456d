package document

import (
	"fmt"
	"path"
	"strings"
)

var slidesFormat = &format{
	name:       "PowerPoint",
	extensions: []string{".pptx"},
	mediaTypes: []string{"application/vnd.openxmlformats-officedocument.presentationml.presentation"},
	binary:     true,
	sniff:      sniffOffice("ppt/presentation.xml"),
	parse:      readSlides,
}

func readSlides(b *builder, in *input) error {
	file, err := openOffice(in.file)
	if err != nil {
		return err
	}
	presentation, err := file.part("ppt/presentation.xml")
	if err != nil {
		return err
	}
	related, err := file.relations("ppt/presentation.xml")
	if err != nil {
		return err
	}
	b.hasOwnHeadings = true
	for _, slide := range presentation.all("sldId") {
		if err := writeSlide(b, file, related[relationID(slide)]); err != nil {
			return err
		}
	}
	return nil
}

// relationID returns the attribute r:id, which a slide has beside a plain id.
func relationID(n *xmlNode) string {
	for _, a := range n.attributes {
		if a.Name.Local == "id" && a.Name.Space != "" {
			return a.Value
		}
	}
	return ""
}

// relations returns the names of the parts that a part refers to, by their ids.
func (f *officeFile) relations(name string) (map[string]string, error) {
	folder := path.Dir(name)
	list, err := f.part(fmt.Sprintf("%s/_rels/%s.rels", folder, path.Base(name)))
	if err != nil {
		return nil, err
	}
	related := map[string]string{}
	for _, relation := range list.all("Relationship") {
		target, isAbsolute := strings.CutPrefix(relation.attr("Target"), "/")
		if !isAbsolute {
			target = path.Join(folder, target)
		}
		related[relation.attr("Id")] = target
	}
	return related, nil
}

// writeSlide adds a slide under its title, and then the speaker's notes.
func writeSlide(b *builder, file *officeFile, name string) error {
	slide, err := file.part(name)
	if err != nil {
		return err
	}
	b.outline.close(1)
	for _, shape := range slide.all("sp") {
		if isSlideTitle(shape) {
			b.addHeading(1, runText(shape))
		}
	}
	writeShapes(b, slide)

	related, err := file.relations(name)
	if err != nil {
		return err
	}
	notes := ""
	for _, target := range related {
		if strings.Contains(target, "notesSlides/") {
			notes = max(notes, target)
		}
	}
	if notes == "" {
		return nil
	}
	page, err := file.part(notes)
	if err != nil {
		return err
	}
	writeShapes(b, page)
	return nil
}

func placeholderOf(shape *xmlNode) string { return shape.child("nvSpPr", "nvPr", "ph").attr("type") }

func isSlideTitle(shape *xmlNode) bool {
	return placeholderOf(shape) == "title" || placeholderOf(shape) == "ctrTitle"
}

func writeShapes(b *builder, n *xmlNode) {
	for _, child := range n.children {
		switch {
		case child.name == "tbl":
			addTable(b, drawingRows(child))
		case child.name == "p":
			b.add(Paragraph, runText(child))
		case child.name == "Fallback", isSlideTitle(child), placeholderOf(child) == "sldNum":
		default:
			writeShapes(b, child)
		}
	}
}
