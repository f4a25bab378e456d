package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"krawl/internal/engine/report"
	"krawl/internal/engine/verify"
	"krawl/internal/platform/textutil"
	"krawl/internal/service/run"
)

// The limits of what is unpacked: of one file, and of all.
const (
	maxFileBytes  = 64 << 20
	maxTotalBytes = 1 << 30
)

// Verdict is what checking an export found.
type Verdict struct {
	Claims, Quotes, Sources int
	// Reworded counts the claims that are not their quotes' own words. Only their numbers and names are checked.
	Reworded int
	// Faults are sentences, those about claims first. Claims are numbered from 1.
	Faults []string
}

// verifier holds one source's text at a time.
type verifier struct {
	files     fs.FS
	bytesLeft int64
	result    run.Result
	// claimFaults has the first fault of each claim.
	claimFaults map[int]string
	faults      []string
}

// Verify checks an export's files against each other. Its error is for files that are no export.
func Verify(files fs.FS) (Verdict, error) {
	v := &verifier{files: files, bytesLeft: maxTotalBytes, claimFaults: map[int]string{}}
	resultJSON, err := v.read(resultName)
	if err != nil {
		return Verdict{}, fmt.Errorf("it is not a result that Krawl exported: %w", err)
	}
	if err := json.Unmarshal(resultJSON, &v.result); err != nil || v.result.ID == "" {
		return Verdict{}, fmt.Errorf("its %s is not a result of Krawl's", resultName)
	}

	verdict := Verdict{Claims: len(v.result.Claims), Sources: len(v.result.Sources)}
	for _, source := range v.result.Sources {
		v.checkSource(source)
	}
	for i, claim := range v.result.Claims {
		verdict.Quotes += len(claim.Citations)
		if !v.checkClaim(i, claim) {
			verdict.Reworded++
		}
		if fault := v.claimFaults[i]; fault != "" {
			verdict.Faults = append(
				verdict.Faults,
				fmt.Sprintf("Claim %d, “%s”: %s.", i+1, textutil.Short(claim.Text, 80), fault),
			)
		}
	}
	v.checkReport(resultJSON)
	verdict.Faults = append(verdict.Faults, v.faults...)
	return verdict, nil
}

func (v *verifier) read(name string) ([]byte, error) {
	file, err := v.files.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%s is missing", name)
	}
	defer file.Close()
	limit := min(maxFileBytes, v.bytesLeft)
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	v.bytesLeft -= int64(len(data))
	if err != nil {
		return nil, fmt.Errorf("%s is damaged", name)
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is larger than any that Krawl writes", name)
	}
	return data, nil
}

func (v *verifier) failClaim(index int, format string, args ...any) {
	if v.claimFaults[index] == "" {
		v.claimFaults[index] = fmt.Sprintf(format, args...)
	}
}

// checkSource checks a source's hash, and each quote from it.
func (v *verifier) checkSource(source report.Source) {
	data, err := v.read(sourceName(source.N))
	if err == nil && textutil.SHA256(data) != source.SHA256 {
		err = fmt.Errorf("%s does not have the hash that the result gives", sourceName(source.N))
	}
	if err != nil {
		v.faults = append(v.faults, fmt.Sprintf("Source %d: %s.", source.N, err))
	}
	text := string(data)
	for i, claim := range v.result.Claims {
		for _, c := range claim.Citations {
			switch {
			case c.Source != source.N:
			case c.Quote == "" || !strings.Contains(text, c.Quote):
				v.failClaim(i, "its quote is not in source %d", source.N)
			case c.HasOffsets() && (c.Start < 0 || c.Start > c.End || c.End > len(text) || text[c.Start:c.End] != c.Quote):
				v.failClaim(i, "its quote is not at the place given in source %d", source.N)
			case err != nil:
				v.failClaim(i, "it rests on source %d, which has been altered", source.N)
			}
		}
	}
}

// checkClaim checks a claim against its quotes, and reports whether it is in the words of one.
func (v *verifier) checkClaim(index int, claim report.Claim) (isVerbatim bool) {
	if len(claim.Citations) == 0 {
		v.failClaim(index, "it has no citation")
	}
	evidence := slices.Clone(claim.Context)
	for _, citation := range claim.Citations {
		at := slices.IndexFunc(v.result.Sources, func(s report.Source) bool { return s.N == citation.Source })
		if at < 0 {
			v.failClaim(index, "it cites source %d, which the result does not have", citation.Source)
			continue
		}
		isVerbatim = isVerbatim || citation.Quote == claim.Text
		evidence = append(evidence, v.result.Sources[at].Title, citation.Quote)
	}
	if !isVerbatim && !verify.KeepsFacts(strings.Join(evidence, ";\n"), claim.Text) {
		v.failClaim(index, "it has a number or a name that its quotes lack")
	}
	return isVerbatim
}

// checkReport checks that the report is the result's, and that both have their listed hashes.
func (v *verifier) checkReport(resultJSON []byte) {
	markdown, reportErr := v.read(reportName)
	hashes, hashesErr := v.read(hashesName)
	switch {
	case reportErr != nil || hashesErr != nil:
		v.faults = append(v.faults, cmp.Or(reportErr, hashesErr).Error()+".")
	case string(markdown) != v.result.Markdown:
		v.faults = append(v.faults, reportName+" is not the report in "+resultName+".")
	case !strings.Contains(string(hashes), textutil.SHA256(resultJSON)+"  "+resultName):
		v.faults = append(v.faults, resultName+" does not have the hash in "+hashesName+".")
	}
}
