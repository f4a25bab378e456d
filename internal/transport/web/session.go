package web

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	"krawl/internal/platform/apierr"
	"krawl/internal/service/account"
)

const (
	cookieName = "krawl_session"
	signInPath = "/ui/signin"
	// filesLostField marks a form that is sent again after signing in, without the files that it had.
	filesLostField = "files_lost"
)

func (s *server) sessionRoutes() {
	s.publicRoute("GET "+signInPath, (*request).showSignIn)
	s.publicRoute("POST "+signInPath, (*request).signIn)
	s.publicRoute("POST /ui/signout", (*request).signOut)
}

// authenticate finds the request's account, by its key or else its cookie, and counts it against the rate limit.
func (r *request) authenticate() error {
	caller, err := r.Accounts.Authenticate(r.ctx, account.KeyOf(r.http), account.AddressOf(r.http))
	var token string
	if errors.Is(err, account.ErrBadKey) && r.cookie() != "" {
		token = r.cookie()
		caller, err = r.Accounts.AuthenticateSession(r.ctx, token)
	}
	if err != nil {
		return err
	}
	r.account = caller.Account
	r.sessionToken = token
	if r.fragment() != "" {
		return r.Accounts.TakeRefresh(caller)
	}
	_, err = r.Accounts.TakeRateLimit(caller)
	return err
}

// askToSignIn keeps what the user was about to do: the page that they asked for, or the form that they sent.
func (r *request) askToSignIn() {
	if !r.isPost() {
		_ = r.redirect(signInPath + "?next=" + url.QueryEscape(r.http.URL.RequestURI()))
		return
	}
	if r.readFiles(func(string, io.Reader) error { return account.ErrBadKey }) != nil {
		r.form.Values.Set(filesLostField, "true")
	}
	r.form.Values = url.Values{"next": {r.http.URL.RequestURI()}, "resend": {r.form.Values.Encode() + "&"}}
	if err := r.showSignInForm(http.StatusUnauthorized); err != nil {
		r.fail(err)
	}
}

func (r *request) showSignInForm(status int) error {
	return r.views.signIn.show(r, page{Title: "Sign in", Status: status}, r.form)
}

func (r *request) showSignIn() error {
	open, err := r.Accounts.AuthDisabled(r.ctx)
	if err != nil {
		return err
	}
	if open {
		return r.redirect("/")
	}
	r.form.Values.Set("next", r.param("next"))
	return r.showSignInForm(http.StatusOK)
}

type signInForm struct {
	Key string `json:"key"`
	// Next is the page that the user had asked for or, with Resend, where they had sent that form.
	Next   string `json:"next"`
	Resend string `json:"resend"`
}

func (r *request) signIn() error {
	form, err := decodeForm[signInForm](r.form, "")
	if err != nil {
		return err
	}
	r.form.Values.Del("key")
	token, err := r.startSession(form.Key)
	if errors.Is(err, account.ErrBadKey) {
		r.form.refuse("key", apierr.Conflict("That key is wrong, or was revoked."))
		return r.showSignInForm(http.StatusUnauthorized)
	}
	switch {
	case err != nil:
		return err
	case !dashboardURL.MatchString(form.Next):
		return r.redirect("/")
	case form.Resend != "":
		return r.resend(token, form)
	case strings.Contains(form.Next, "/sources/"):
		return r.redirect(form.Next + "#quote") // a browser does not send that part
	}
	return r.redirect(form.Next)
}

func (r *request) startSession(key string) (token string, err error) {
	token, err = r.Accounts.SignIn(r.ctx, key, account.AddressOf(r.http))
	if err == nil {
		r.setCookie(token, int(account.SessionLife.Seconds()))
	}
	return token, err
}

// resend serves the form that was sent while the user was signed out.
func (r *request) resend(token string, form signInForm) error {
	again, err := http.NewRequestWithContext(r.ctx, http.MethodPost, form.Next, strings.NewReader(form.Resend))
	if err != nil || path.Clean(again.URL.Path) == signInPath {
		return r.redirect("/")
	}
	again.RemoteAddr = r.http.RemoteAddr
	again.Header = r.http.Header.Clone()
	again.Header.Set("Cookie", cookieName+"="+token)
	r.mux.ServeHTTP(r.w, again)
	return nil
}

func (r *request) signOut() error {
	if token := r.cookie(); token != "" {
		if err := r.Accounts.SignOut(r.ctx, token); err != nil {
			return err
		}
	}
	r.setCookie("", -1)
	return r.redirect(signInPath)
}

// cookie returns the session's token, or "".
func (r *request) cookie() string {
	cookie, err := r.http.Cookie(cookieName)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (r *request) setCookie(token string, maxAge int) {
	http.SetCookie(r.w, &http.Cookie{
		Name:     cookieName,
		Value:    token,
		Path:     "/",
		MaxAge:   maxAge,
		HttpOnly: true,
		Secure:   r.isHTTPS(),
		// Lax lets a link in a feed or a chat arrive signed in. No GET does more than mark news as read.
		SameSite: http.SameSiteLaxMode,
	})
}

// isHTTPS reports whether the browser used HTTPS. Only a proxy can have served that, so headers must show it.
func (r *request) isHTTPS() bool {
	header := r.http.Header
	return strings.HasPrefix(header.Get("Origin"), "https:") || header.Get("X-Forwarded-Proto") == "https"
}
