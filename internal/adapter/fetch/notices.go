package fetch

import (
	"regexp"
	"strings"
)

// notice is a kind of page that a site sends in place of the one asked for. Its pattern
// matches a sentence that addresses the visitor, and not one about the subject.
type notice struct {
	reason       string
	maxOtherText int // in bytes; a page with more is not such a notice
	pattern      *regexp.Regexp
	needsScripts bool // a browser may get past it
	isNews       bool // its words are worth passing on
}

// onlyHeadings is the maxOtherText of a notice that a real page may hold too. It allows headings and nothing else.
const onlyHeadings = 0

// anyOf matches any of the patterns, in any case.
func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
}

// These are parts of several patterns.
const (
	theSite = `\b(we|(this|our|the) (web ?site|site|page|shop|store|servers?|service|system|app|application)` +
		`|^(web ?site|site|servers?))`
	isNow = `( is| are|'re| am)? (currently |temporarily |very |too |a bit )*`
)

var notices = []notice{
	{
		reason:       "it asks for JavaScript",
		needsScripts: true,
		maxOtherText: 300,
		pattern: anyOf(
			`(^|please |must |need to |have to |to continue,? |to proceed,? )`+
				`(enable|turn on|activate|switch on|allow) (cookies and )?(javascript|js)\b`,
			`(please|must|need to) turn javascript on`,
			`^javascript (is |must be |needs to be |has to be |seems to be )?(required|needed|disabled|off\b|`+
				`(enabled|turned on|switched on|activated) (to|for|in)\b|`+
				`not (available|enabled|supported)|(turned|switched) off)`,
			`^javascript (must|needs to|has to) be (enabled|turned on|switched on|activated)`,
			`^to (view|use|access|see) (this|the|our) \w+,? (enable|turn on|activate) javascript`,
			`your browser (does not|doesn't) (support|run|allow) javascript`,
			theSite+` (requires?|needs?) javascript`,
			`without javascript enabled`,
			`javascript is (disabled|turned off) in your browser`,
			`(aktivieren sie|activer|activez|activa|habilita|включите) javascript`,
			`(启用|开启) ?javascript`,
			`javascript ?を有効に`,
		),
	},
	{
		reason:       "it asks for proof of a human visitor",
		maxOtherText: 500,
		pattern: anyOf(
			`(^|please |to )(verify|verifying|confirm|prove) (that )?you( are|'re) (a |not a )?(human|robot|bot)`,
			`^(are you a|i'm not a|i am not a) (robot|human|bot)`,
			`(^|please )(complete|solve|enter) the (captcha|security check|challenge below|characters you see)`,
			`^checking (your browser|if the site connection)`,
			`needs to review the security of your connection`,
			`unusual (traffic|activity) from your`,
			`make sure you('re| are) not a (ro)?bot`,
			`^(just a moment|one more step|attention required|pardon our interruption|captcha|`+
				`human verification)\W*(cloudflare)?$`,
			`^press (&|and) hold to confirm`,
			`^request unsuccessful\W*$`,
			`^incapsula incident id`,
		),
	},
	{
		reason:       "the site says that it is busy",
		maxOtherText: 300,
		pattern: anyOf(
			`(`+theSite+`|\bservers?)`+isNow+`(busy|overloaded|over capacity|at capacity|`+
				`(experiencing|under) (unusually |very )?(high|heavy) (traffic|load|demand))`,
			`^(error:? )?(429 |503 )?(too many requests|rate limit exceeded|`+
				`service (temporarily )?unavailable)\W*($|please|try)`,
			`^you are (now in line|being rate limited)`,
			`^(due to|because of) (unusually |very )?(high|heavy) (demand|traffic|load|volume)(\W*$|.*\b`+
				`(your request|(web)?site|servers?|page|try again)\b)`,
			`too many (people|users|visitors) are (accessing|using|visiting)`,
			`\b(server|seite|website|dienst)\b.{0,30}(überlastet|ausgelastet)`,
			`\b(servidor(es)?|sitio)\b.{0,30}(ocupado|saturado|sobrecargado|sobrecarregado)`,
			`\b(serveurs?|site)\b.{0,30}(surchargé|occupé|saturé)`,
			`\b(server|sito)\b.{0,30}(sovraccaric|occupat[oi]|overbelast)`,
			`serwer.{0,30}przeciążon`,
			`(сервер|сайт).{0,30}(перегружен|занят)`,
			`(服务器|服務器|伺服器|系统|系統)(繁忙|忙碌|正忙)`,
			`(サーバー?|アクセス)が.{0,6}(混み合|混雑|集中)`,
			`서버가.{0,10}(혼잡|바쁩)`,
		),
	},
	{
		reason:       "it is the server's error page",
		maxOtherText: 300,
		pattern: anyOf(
			`^(http )?(error:? )?(50\d\W*)?(internal server error|bad gateway|gateway time-?out)\W*(50\d\W*|nginx\S*)?$`,
			`^(http )?error:? 5\d\d\b`,
			`^error establishing a (database|redis) connection`,
			`^(database (connection )?error|no healthy upstream|application error|server error`+
				`( in .* application)?)\W*$`,
			`^upstream connect error`,
			theSite+` (has )?encountered an? (unexpected |internal |temporary )?error`,
			`^there has been a critical error on (this|your) website`,
			`^(oops\W+|sorry\W+)?something went wrong( on our (end|side))?\W*$`,
		),
	},
	{
		reason:       "it is a web server's default page",
		maxOtherText: 500,
		pattern: anyOf(
			`^welcome to (nginx|openresty|caddy)\W*$`,
			`^(apache2? .{0,20}(default|test) page|iis windows server|default web site page)\b`,
		),
	},
	{
		reason:       "the site says that it is down for maintenance",
		isNews:       true,
		maxOtherText: 250,
		pattern: anyOf(
			theSite+isNow+`((down|closed|offline|unavailable) `+
				`(for|due to)|under|undergoing|performing|doing)( some| scheduled| planned| routine)* maintenance`,
			theSite+isNow+`unavailable\W*$`,
			`^((temporarily |briefly )?(down|unavailable) for|under) (scheduled )?maintenance`,
			`^(maintenance mode|we('ll| will) be (right back|back (soon|shortly)))\W*$`,
		),
	},
	{
		reason:       "the site denies access",
		maxOtherText: 500,
		pattern: anyOf(
			`^(error:? )?(403\W*)?(access (is )?denied|forbidden|request (blocked|rejected))\s*($|[-–—|:.!,(])`,
			`^access to this (page|site|website|resource) (has been|is|was) (denied|blocked)`,
			`^(sorry, )?(you have|you've|your (ip|ip address|request|access) has) been blocked`,
			`^you (don't|do not) have permission to (access|view)`,
			`^the requested url was rejected`,
			`^this website is using a security service`,
			`^the action you just performed triggered`,
		),
	},
	{
		reason:       "it is only a placeholder",
		maxOtherText: 40,
		pattern: anyOf(
			`^(loading|please wait|redirecting)\W*$`,
			`^(please )?try again (later|in a)`,
			`^(cloudflare )?(ray|request|reference) id\b`,
		),
	},
	{
		reason:       "it is only a placeholder",
		maxOtherText: onlyHeadings,
		pattern: anyOf(
			`^(loading|fetching)( \pL+){1,3} ?(…|\.\.\.)$`,
		),
	},
}
