package web

import (
	"strconv"
	"strings"

	"krawl/internal/platform/textutil"
)

// notice says what a form did. A link can pick one by its name, but cannot bring words of its own.
type notice struct {
	name string
	// text has # in place of a count of noun.
	text, noun string
}

var notices = map[string]notice{}

func newNotice(name, text, noun string) notice {
	notices[name] = notice{name: name, text: text, noun: noun}
	return notices[name]
}

var (
	didSave     = newNotice("save", "Saved.", "")
	didDelete   = newNotice("delete", "Deleted.", "")
	didPause    = newNotice("pause", "Paused. You can still check it by hand.", "")
	didResume   = newNotice("resume", "Resumed.", "")
	didRead     = newNotice("read", "Marked as read.", "")
	didMany     = newNotice("many", "Done for #.", "row")
	didIgnore   = newNotice("ignore", "Such changes will be set aside. The lookout lists its rules.", "")
	didAlways   = newNotice("always", "Such changes will always be told. The lookout lists its rules.", "")
	didFeed     = newNotice("feed", "The feed has a new link, and the old one has stopped working.", "")
	didUpload   = newNotice("upload", "Added #.", "file")
	didRegister = newNotice("register", "Added. Give its secret to the receiver.", "")
	didRotate   = newNotice("rotate", "Both secrets sign for 24 hours. Have the receiver accept the new one.", "")
	didFinish   = newNotice("finish", "The old secret no longer signs.", "")
	didEnable   = newNotice("enable", "Enabled. What failed meanwhile can be sent now.", "")
	didDisable  = newNotice("disable", "Disabled. Its events are kept, to be sent later.", "")
	didReplay   = newNotice("replay", "Sending # now.", "event")
	didNothing  = newNotice("nothing", "Everything has been sent already.", "")
	didRevoke   = newNotice("revoke", "The key no longer works.", "")
)

func (r *request) noticeText() string {
	n := notices[r.param("did")]
	count, _ := strconv.Atoi(r.param("n"))
	return strings.Replace(n.text, "#", textutil.Count(count, n.noun), 1)
}
