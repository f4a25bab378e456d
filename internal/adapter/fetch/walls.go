package fetch

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// maxWallText is the most bytes of content on a page that only asks for consent or a password.
const maxWallText = 3000

var (
	signInAddress  = anyOf(`(\b|_)(log[-_]?(in|on)|sign[-_]?in|sso|oauth2?|auth|authorize)\b|servicelogin`)
	consentAddress = anyOf(`consent|cookie|privacy|datenschutz`)
	acceptButton   = anyOf(`accept|agree|consent|allow|zustimm|akzeptier|einverstanden|acept|accett|aceit|akkoord`,
		`zgadzam|godkänn|принять|согла|同意|동의`)
	consentWords = anyOf(`cookie|partner|partenaire|socios|advert|werbung|publici|pubblici|track|consent|einwillig`,
		`priva|datenschutz|accept|reject|personal`)
)

// wallReason says why a short page is a wall in front of the one requested, or else returns "".
// A page that was asked for by a wall's own address is no wall.
func wallReason(doc *document.Document, requested, final string) string {
	from := placeOf(requested)
	to := placeOf(final)
	isLedToSignIn := signInAddress.MatchString(to)
	isOnlyForm := doc.Prompt.AsksForPassword && (from != to || !hasContent(doc) && len(doc.Text) < maxNoticeText/3)
	if (isLedToSignIn || isOnlyForm) && !signInAddress.MatchString(from) && !price.MatchString(doc.Text) {
		return "it asks the visitor to sign in"
	}
	asksToAccept := slices.ContainsFunc(doc.Prompt.Buttons, acceptButton.MatchString)
	isLedToConsent := strings.Contains(to, "consent")
	if (asksToAccept || isLedToConsent) && !consentAddress.MatchString(from) && isAboutConsent(doc) {
		return "it asks for consent to cookies before it shows anything"
	}
	return ""
}

// placeOf returns the host and the path of a URL.
func placeOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(u.Hostname(), "www.") + strings.TrimSuffix(u.Path, "/")
}

// isAboutConsent reports whether a page speaks of cookies, and three quarters of its prose of consent.
func isAboutConsent(doc *document.Document) bool {
	var all, about int
	for _, block := range doc.Blocks {
		if block.Kind == document.Heading || block.IsLink {
			continue
		}
		all += len(block.Text)
		if consentWords.MatchString(block.Text) {
			about += len(block.Text)
		}
	}
	return about*4 >= all*3 && strings.Contains(strings.ToLower(doc.Text), "cookie")
}

// envelopeKeys are those that an API's error has beside the error itself.
var envelopeKeys = lang.Set(`success ok status statuscode status_code code message msg detail details title type
	reason timestamp path instance requestid request_id documentation_url retry_after`)

// isErrorBody recognises JSON or XML that holds an error and no data.
func isErrorBody(doc *document.Document) bool {
	hasError := false
	for _, block := range doc.Blocks {
		if block.Kind != document.Row {
			return false
		}
		for _, cell := range block.Cells() {
			key, _, _ := strings.Cut(strings.ToLower(cell.Column), ".")
			value := strings.ToLower(cell.Value)
			isEmpty := slices.Contains([]string{"null", "false", "0", "[]", "none"}, value)
			isErrorKey := key == "error" || key == "errors" || strings.HasPrefix(key, "error_") ||
				slices.Contains(block.Section, "errors")
			if !isErrorKey && !envelopeKeys[key] && value != "null" {
				return false
			}
			code, _ := strconv.Atoi(value)
			isFailureCode := 400 <= code && code < 600 && (strings.Contains(key, "code") || key == "status")
			hasError = hasError || isErrorKey && !isEmpty || isFailureCode || key == "message" && SaysFailure(cell.Value)
		}
	}
	return hasError
}
