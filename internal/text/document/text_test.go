package document_test

import "testing"

func TestPlainText(t *testing.T) {
	checkBlocks(t, "a.txt", []blocksCase{
		{
			name:    "wrapped",
			content: "One line\nand *another* <b>.\n\n价格是\n二十元，\n很便宜。",
			want:    []string{"One line and *another* <b>.", "价格是二十元，很便宜。"},
		},
		{
			name:    "structure",
			content: "Guide\n=====\nSteps:\n1. Open\n   it\n2. Shut\n\nMore\n----\n- x",
			want:    []string{"# Guide", "Steps:", "- Open it", "- Shut", "# More", "- x"},
		},
		{
			name:    "title with no blank line",
			content: "Paris\nParis is the capital of France.",
			want:    []string{"# Paris", "Paris is the capital of France."},
		},
		{
			name:    "settings",
			content: "flask==3.0.2\n# requests>=2.31\n\nclick<9",
			want:    []string{"` flask==3.0.2\n# requests>=2.31", "` click<9"},
		},
		{
			name: "columns",
			content: "Our plans are these:\nPlan     Price   Seats\n" +
				"-----    -----   -----\nPro      $20     5\nBig one          50",
			want: []string{"Our plans are these:", "| Plan: Pro; Price: $20; Seats: 5", "| Plan: Big one; Seats: 50"},
		},
		{
			name:    "two spaces after a stop",
			content: "It was a cold day.  We left at\nnoon for the hills.  Nobody\ncame with us then.  Sad.",
			want:    []string{"It was a cold day. We left at noon for the hills. Nobody came with us then. Sad."},
		},
		{name: "lone line", content: "Just a note", want: []string{"Just a note"}},
		{
			name:    "number put first by wrapping",
			content: "The team had scored more than it ever had before, in all\n24. That was a record.",
			want:    []string{"The team had scored more than it ever had before, in all 24. That was a record."},
		},
	})
}

func TestReStructuredText(t *testing.T) {
	const manual = "=====\nGuide\n=====\n\n.. _top:\n\n.. toctree::\n\n   a\n   b\n\n" +
		"Install\n-------\nRun ``pip`` as **root**, see :ref:`the notes <n>` or `Docs <https://a.test>`_::\n\n" +
		"   pip install x\n\n.. note:: It is slow.\n   :class: tip\n\n   Very slow.\n\n- One\n  more\n- Two\n\n" +
		"====  =====\nPlan  Price\n====  =====\nPro   20\nMax   30\n====  =====\n"
	checkBlocks(t, "a.rst", []blocksCase{{name: "manual", content: manual, want: []string{
		"# Guide", "# Install", "Run pip as root, see the notes or Docs:", "`    pip install x", "It is slow.",
		"Very slow.", "- One more", "- Two", "| Plan: Pro; Price: 20", "| Plan: Max; Price: 30",
	}}})
}
