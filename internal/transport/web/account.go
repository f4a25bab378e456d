package web

import (
	"krawl/internal/service/account"
)

const accountPath = "/ui/account"

func (s *server) accountRoutes() {
	show := (*request).showAccount
	s.route("GET "+accountPath, show)
	s.action("POST /ui/keys", "key", (*request).createKey, show)
	s.action("POST /ui/keys/{id}/revoke", "key", (*request).revokeKey, show)
	s.route("POST /ui/account/feed", (*request).rotateAccountFeed)
}

type accountView struct {
	account.Account
	Form *form
	Keys []account.Key
	// NewKey is shown once, by the request that made it.
	NewKey string
	IsOpen bool
}

func (r *request) showAccount() error { return r.showAccountWith("") }

func (r *request) showAccountWith(newKey string) (err error) {
	view := accountView{Form: r.form, NewKey: newKey}
	view.Account, err = r.Accounts.Get(r.ctx, r.account)
	if err != nil {
		return err
	}
	feed, err := r.Lookouts.AccountFeedURL(r.ctx, r.account)
	if err != nil {
		return err
	}
	view.FeedURL = r.PublicURL + feed
	view.Keys, err = r.Accounts.Keys(r.ctx, r.account)
	if err != nil {
		return err
	}
	view.IsOpen, err = r.Accounts.AuthDisabled(r.ctx)
	if err != nil {
		return err
	}
	return r.views.account.show(r, page{Title: "Account", Section: accountPath}, view)
}

// createKey also signs the browser in if the server was open, since it now requires a key.
func (r *request) createKey() error {
	wasOpen, err := r.Accounts.AuthDisabled(r.ctx)
	if err != nil {
		return err
	}
	key, err := r.Accounts.AddKey(r.ctx, r.account)
	if err != nil {
		return err
	}
	if wasOpen {
		r.sessionToken, _ = r.startSession(key) // the key must be shown in any case, and can sign in later
	}
	return r.showAccountWith(key)
}

func (r *request) revokeKey() error {
	if err := r.Accounts.RevokeOwnKey(r.ctx, r.account, r.id); err != nil {
		return err
	}
	return r.done(accountPath, didRevoke)
}

func (r *request) rotateAccountFeed() error {
	if _, err := r.Lookouts.RotateAccountFeed(r.once(), r.account); err != nil {
		return err
	}
	return r.done(accountPath, didFeed)
}
