package document_test

import "testing"

// plans are the blocks of the table that most cases spell.
var plans = []string{"| Plan: Pro; Price: 1,5", "| Plan: Max; Price: 2,5"}

func TestCSV(t *testing.T) {
	checkBlocks(t, "a.csv", []blocksCase{
		{name: "commas", content: "Plan,Price\nPro,\"1,5\"\nMax, \"2,5\"", want: plans},
		{name: "semicolons", content: "Plan;Price\nPro;1,5\n;\n\nMax;2,5;\n", want: plans},
		{name: "tabs", content: "Plan\tPrice\nPro\t1,5\nPlan\tPrice\nMax\t2,5", want: plans},
		{name: "sep line", content: "sep=;\nPlan;Price\nPro;1,5\nMax;2,5", want: plans},
		{
			name:    "title",
			content: "Plans, 2025;\n\nPlan;Price\nPro;1,5\nMax;2,5",
			want:    append([]string{"# Plans, 2025"}, plans...),
		},
		{
			name:    "notes",
			content: "Plans\nAs of,2025-01-01\nA,B,C\n1,2,3\n4,5,",
			want:    []string{"# Plans", "As of 2025-01-01", "| A: 1; B: 2; C: 3", "| A: 4; B: 5"},
		},
		{name: "units", content: "Plan,Price\n,$\nPro,20", want: []string{"| Plan: Pro; Price ($): 20"}},
		{
			name:    "groups",
			content: ",Monthly,,Yearly,\nPlan,price,seats,price,seats\nPro,20,5,200,9",
			want: []string{
				"| Plan: Pro; Monthly price: 20; Monthly seats: 5; Yearly price: 200; Yearly seats: 9",
			},
		},
		{
			name:    "one group",
			content: "Plan,Price,\n,Monthly,Yearly\nPro,20,200",
			want:    []string{"| Plan: Pro; Price Monthly: 20; Price Yearly: 200"},
		},
		{
			name:    "note of two cells",
			content: "Source,Acme\nPlan,Price,Seats\nPro,20,5\nMax,30,9",
			want:    []string{"# Source Acme", "| Plan: Pro; Price: 20; Seats: 5", "| Plan: Max; Price: 30; Seats: 9"},
		},
		{
			name:    "two tables",
			content: "plan,price\nPro,20\n\nteam,seats\nSales,50",
			want:    []string{"| plan: Pro; price: 20", "| team: Sales; seats: 50"},
		},
		{
			name:    "two tables with titles",
			content: "Prices\nplan,price\nPro,20\n,\nTeams\nteam,seats,floor\nSales,50,2",
			want:    []string{"# Prices", "| plan: Pro; price: 20", "# Teams", "| team: Sales; seats: 50; floor: 2"},
		},
		{
			name:    "two tables with no gap",
			content: "Plan,Price\nPro,20\nPlan,Seats\nPro,50",
			want:    []string{"| Plan: Pro; Price: 20", "| Plan: Pro; Seats: 50"},
		},
		{
			name:    "a row of words",
			content: "Plan,Price\nPro,20\nMax,On request\nLite,5",
			want:    []string{"| Plan: Pro; Price: 20", "| Plan: Max; Price: On request", "| Plan: Lite; Price: 5"},
		},
		{
			name:    "words with no header",
			content: "Ann,Oslo\nBo,Rome\nCy,Oslo",
			want:    []string{"| Ann; Oslo", "| Bo; Rome", "| Cy; Oslo"},
		},
		{name: "years with no header", content: "Ann,1990\nBo,1985", want: []string{"| Ann; 1990", "| Bo; 1985"}},
		{name: "sizes with no header", content: "Pro,5 GB\nMax,9 GB", want: []string{"| Pro; 5 GB", "| Max; 9 GB"}},
		{
			name:    "row numbers of R",
			content: "\"plan\",\"price\"\n\"1\",\"Pro\",20\n\"2\",\"Max\",30",
			want:    []string{"| 1; plan: Pro; price: 20", "| 2; plan: Max; price: 30"},
		},
		{
			name:    "a name short",
			content: "seats,price\nPro,50,20\nMax,90,30",
			want:    []string{"| Pro; 50; 20", "| Max; 90; 30"},
		},
		{name: "fenced", content: "```csv\nPlan;Price\nPro;1,5\nMax;2,5\n```\n", want: plans},
		{name: "unit of an unnamed column", content: "Plan,,Seats\n,$\n,20,3", want: []string{"| ($): 20; Seats: 3"}},
		{name: "years", content: ",2024,2025\nOslo,1,2", want: []string{"| Oslo; 2024: 1; 2025: 2"}},
		{name: "no header", content: "Pro,20\nMax,30", want: []string{"| Pro; 20", "| Max; 30"}},
		{
			name:    "stray quotes",
			content: "A,B\n27\" screen,\"x,y\"\n\"Big\" one,2\nc,3",
			want:    []string{`| A: 27" screen; B: x,y`, `| A: "Big" one; B: 2`, "| A: c; B: 3"},
		},
	})
}

func TestUndeclaredCSV(t *testing.T) {
	checkBlocks(t, "download", []blocksCase{
		{name: "unnamed table", content: "Plan;Price\nPro;1,5\nMax;2,5", want: plans},
		{name: "prose", content: "Well, yes\nand, no\nor, maybe", want: []string{"Well, yes and, no or, maybe"}},
	})
}
