package document_test

import "testing"

func TestWrappedJSON(t *testing.T) {
	checkBlocks(t, "a.json", []blocksCase{
		{name: "comment", content: "// exported today\n{\"a\": 1}", want: []string{"| a: 1"}},
		{name: "fence", content: "```json\n{\"a\": 1}\n```\n", want: []string{"| a: 1"}},
	})
}

func TestJSON(t *testing.T) {
	checkBlocks(t, "api", []blocksCase{
		{
			name: "object",
			content: `{"z": {"open": true}, "plans": [{"name": "Pro", "price": {"usd": 20.50}, "tags": ["a", "b"], ` +
				`"end": null}], "id": 12345678901234567890, "new": []}`,
			want: []string{
				"| z.open: true",
				"# plans",
				"| name: Pro; price.usd: 20.50; tags: a, b",
				"| id: 12345678901234567890",
				"| new: []",
			},
		},
		{name: "list of values", content: `{"tags": ["a", "b"]}`, want: []string{"| tags: a", "| tags: b"}},
		{
			name:    "nested rows",
			content: `[{"shop": "A", "stock": [{"n": 1}]}]`,
			want:    []string{"| shop: A", "| shop: A; stock.n: 1"},
		},
		{
			name:    "lines",
			content: "{\"a\": 1, \"b\": \"x\\ny\"}\n\n{\"a\": 2}\n",
			want:    []string{"| a: 1; b: x y", "| a: 2"},
		},
		{name: "undeclared array", content: `[1, 2]`, want: []string{"| 1", "| 2"}},
		{name: "prose that opens with a bracket", content: "[1] is a note.", want: []string{"[1] is a note."}},
	})
}

func TestJSONAsPythonWritesIt(t *testing.T) {
	rows := []string{"| plan: Pro; price: 20", "| plan: NaN"}
	checkBlocks(t, "a.json", []blocksCase{
		{name: "by columns", content: `{"plan":{"0":"Pro","1":"NaN"},"price":{"0":20,"1":null}}`, want: rows},
		{name: "split", content: `{"columns":["plan","price"],"index":[0,1],"data":[["Pro",20],["NaN",null]]}`, want: rows},
		{name: "NaN", content: `[{"plan":"Pro","price":20},{"plan":"NaN","price":NaN}]`, want: rows},
		{name: "Infinity", content: `{"limit":-Infinity}`, want: []string{"| limit: -Infinity"}},
	})
}
