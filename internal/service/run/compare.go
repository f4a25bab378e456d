package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/engine/verify"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/secret"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
	"krawl/webhook"
)

const (
	maxCompared = 10
	// maxComparedTokens bounds what the entailment model reads for one comparison: about two seconds of a core.
	maxComparedTokens = 5000
)

// Comparison says how some results' claims relate.
type Comparison struct {
	Common    []Statement   `json:"common" doc:"What two or more of the results say, and none contradicts."`
	Unique    []Statement   `json:"unique" doc:"What only one says."`
	Conflicts []Conflict    `json:"conflicts"`
	Diff      *webhook.Diff `json:"diff" doc:"From the first result to the second; null for more than two."`
}

// Statement is a claim, as one or more results make it.
type Statement struct {
	Text      string     `json:"text"`
	ResultIDs []string   `json:"result_ids"`
	Citations []Evidence `json:"citations"`
}

// Evidence is a citation in one of the results.
type Evidence struct {
	ResultID string     `json:"result_id"`
	Source   int        `json:"source" doc:"The source's n in that result."`
	URL      secret.URL `json:"url"`
	Quote    string     `json:"quote"`
}

// Conflict is one thing for which results give different values.
type Conflict struct {
	Field  string  `json:"field"`
	Values []Value `json:"values"`
}

// Value is one side of a Conflict.
type Value struct {
	Value string `json:"value"`
	Statement
}

// Compare compares some of an account's results.
func (s *Service) Compare(ctx context.Context, account string, ids []string) (Comparison, error) {
	if len(ids) < 2 || len(ids) > maxCompared {
		return Comparison{}, apierr.Invalid("result_ids", "there are %d ids; give 2 to %d", len(ids), maxCompared)
	}
	results := make([]Result, len(ids))
	for i, id := range ids {
		if slices.Index(ids, id) < i {
			return Comparison{}, apierr.Invalid(fmt.Sprintf("result_ids[%d]", i), "this id is given twice; give each once")
		}
		result, err := s.Result(ctx, account, id)
		if err != nil {
			return Comparison{}, err
		}
		results[i] = result
	}
	entailment := verify.NewChecker(s.engine.Models, maxComparedTokens).EntailmentIn(ctx)
	c := sortStatements(groupClaims(results, entailment))
	if len(results) == 2 {
		found := change.Compare(
			results[0].claimsDocument(),
			results[1].claimsDocument(),
			change.Options{Entailment: entailment},
		)
		c.Diff = new(change.Diff(found.Changes))
		c.Diff.SetAside = found.SetAsideCount
	}
	return c, nil
}

// statements returns a result's claims, with one that quotes several sentences or lines divided into them.
func (r Result) statements() []report.Claim {
	var statements []report.Claim
	for _, claim := range r.Claims {
		if len(claim.Citations) == 0 || claim.Text != claim.Citations[0].Quote {
			statements = append(statements, claim)
			continue
		}
		for line := range strings.Lines(claim.Text) {
			for _, sentence := range lang.Sentences(line) {
				statements = append(statements, report.Claim{Text: sentence, Citations: narrowed(claim.Citations, sentence)})
			}
		}
	}
	return statements
}

// narrowed cuts each quote that has a sentence down to it.
func narrowed(citations []report.Citation, sentence string) []report.Citation {
	var narrow []report.Citation
	for _, citation := range citations {
		quote := citation.Quote
		if strings.Contains(quote, sentence) {
			quote = sentence
		}
		narrow = append(narrow, report.Citation{Source: citation.Source, Quote: quote})
	}
	return narrow
}

// claimsDocument returns a document that says what the result claims.
func (r Result) claimsDocument() *document.Document {
	var doc document.Document
	for _, claim := range r.statements() {
		doc.Text += claim.Text + "\n"
		doc.Blocks = append(doc.Blocks, document.Block{Text: claim.Text})
	}
	return &doc
}

// groupClaims makes one statement of the claims that say the same.
func groupClaims(results []Result, entailment change.Entailment) []Statement {
	var statements []Statement
	for _, result := range results {
		for _, claim := range result.statements() {
			i := slices.IndexFunc(statements, func(s Statement) bool {
				relation, _ := change.Contrast(s.Text, claim.Text, entailment)
				return relation == change.Same
			})
			if i < 0 {
				i = len(statements)
				statements = append(statements, Statement{Text: claim.Text})
			}
			statements[i].add(result, claim)
		}
	}
	return statements
}

func (s *Statement) add(result Result, claim report.Claim) {
	if !slices.Contains(s.ResultIDs, result.ID) {
		s.ResultIDs = append(s.ResultIDs, result.ID)
	}
	for _, citation := range claim.Citations {
		s.Citations = append(s.Citations, Evidence{
			ResultID: result.ID,
			Source:   citation.Source,
			URL:      result.Sources[citation.Source-1].URL,
			Quote:    citation.Quote,
		})
	}
}

// sortStatements sorts statements into those that conflict, those that are shared and the rest.
func sortStatements(statements []Statement) Comparison {
	c := Comparison{Common: []Statement{}, Unique: []Statement{}, Conflicts: []Conflict{}}
	inConflict := make([]bool, len(statements))
	for i, statement := range statements {
		if inConflict[i] {
			continue
		}
		conflict := Conflict{Values: []Value{{Statement: statement}}}
		for j := i + 1; j < len(statements); j++ {
			if !inConflict[j] {
				inConflict[j] = conflict.addIfOpposed(statements[j])
			}
		}
		switch {
		case len(conflict.Values) > 1:
			c.Conflicts = append(c.Conflicts, conflict)
		case len(statement.ResultIDs) > 1:
			c.Common = append(c.Common, statement)
		default:
			c.Unique = append(c.Unique, statement)
		}
	}
	return c
}

// addIfOpposed adds a statement that gives other values than c's first, and reports whether it did.
func (c *Conflict) addIfOpposed(other Statement) bool {
	first := &c.Values[0]
	// A result that makes both statements sees no conflict: they are about two things, such as two rows.
	if slices.ContainsFunc(first.ResultIDs, func(id string) bool { return slices.Contains(other.ResultIDs, id) }) {
		return false
	}
	relation, changes := change.Contrast(first.Text, other.Text, nil)
	if relation != change.Conflict {
		return false
	}
	var firstValues, otherValues []string
	for _, changed := range changes {
		firstValues = append(firstValues, changed.Old)
		otherValues = append(otherValues, changed.New)
	}
	c.Field = changes[0].Field
	first.Value = strings.Join(firstValues, "; ")
	c.Values = append(c.Values, Value{Value: strings.Join(otherValues, "; "), Statement: other})
	return true
}
