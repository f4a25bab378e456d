package account

import (
	"fmt"
	"strings"
	"testing"
)

func TestPlansFiles(t *testing.T) {
	withPlan := func(plan string) string { return `{"default": "a", "plans": {"a": ` + plan + `}}` }
	for _, c := range []struct{ file, wantErr string }{
		{withPlan(`{}`), ""},
		{"\ufeff" + withPlan(`{"lookouts": 0, "stripe_prices": ["p", "p"]}`), ""},
		{"", "empty or cut short"},
		{`{"default": "a"`, "empty or cut short"},
		{"{\n\"default\": a}", "line 2 is not valid JSON"},
		{`[]`, "it cannot be array"},
		{withPlan(`{}`) + `{}`, "something follows"},
		{`{"plans": {"a": {}}}`, `"default" is ""`},
		{`{"default": "a", "plans": {"a": {}}, "accounts": {"ann": "b"}}`, `the account "ann" has the plan "b"`},
		{withPlan(`{"runs": 1}`), `the plan "a": json: unknown field "runs"`},
		{withPlan(`{"lookouts": -1}`), `the plan "a": lookouts is -1`},
		{withPlan(`{"rate_limit": "many"}`), `the plan "a": rate_limit cannot be string`},
		{withPlan(`{"stripe_prices": ["p"]}, "b": {"stripe_prices": ["p"]}`), `the plan "b": the price "p" is also`},
	} {
		_, err := ParsePlans([]byte(c.file))
		if (err != nil) != (c.wantErr != "") || !strings.Contains(fmt.Sprint(err), c.wantErr) {
			t.Errorf("%s: got %v, want %q", c.file, err, c.wantErr)
		}
	}
}

func TestEntitlements(t *testing.T) {
	const serverRate = 600
	plans, err := ParsePlans([]byte(`{"default": "free", "accounts": {"staff": "pro"}, "plans": {
		"free":  {"runs_per_month": 10, "lookouts": 2},
		"tiny":  {"runs_per_month": 5, "lookouts": 1, "stripe_prices": ["tiny"]},
		"slow":  {"rate_limit": 60, "runs_per_month": 100, "lookouts": 2, "stripe_prices": ["slow"]},
		"wide":  {"runs_per_month": 10, "lookouts": 500, "stripe_prices": ["wide"]},
		"pro":   {"runs_per_month": 1000, "lookouts": 20, "stripe_prices": ["pro"]},
		"every": {"rate_limit": 0, "stripe_prices": ["every"]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	show := func(limit *int) string {
		if limit == nil {
			return "-"
		}
		return fmt.Sprint(*limit)
	}
	for _, c := range []struct {
		name, account string
		prices        string // one for each subscription, oldest first
		want          string // the plan, its rate, its runs and its lookouts
		wantPaid      bool
	}{
		{"the default", "ann", "", "free 600 10 2", false},
		{"an assigned plan", "staff", "", "pro 600 1000 20", false},
		{"a bought plan", "ann", "pro", "pro 600 1000 20", true},
		{"an unknown price", "ann", "other", "free 600 10 2", false},
		{"no limits", "ann", "every", "every - - -", true},
		{"a paid plan replaces the default, with its tighter limit", "ann", "slow", "slow 60 100 2", true},
		{"a plan that adds nothing does not", "ann", "tiny", "free 600 10 2", false},
		{"a purchase does not lower an assigned plan", "staff", "slow", "pro 600 1000 20", false},
		{"the largest wins if it is older", "ann", "pro slow", "pro 600 1000 20", true},
		{"the largest wins if it is newer", "ann", "slow pro", "pro 600 1000 20", true},
		{"plans that cannot be ranked give the highest of each limit", "ann", "wide pro", "wide 600 1000 500", true},
	} {
		var subscriptions []Subscription
		for price := range strings.FieldsSeq(c.prices) {
			subscriptions = append(subscriptions, Subscription{Prices: []string{price}})
		}
		e := largest(plans.entitlements(c.account, subscriptions, Config{RateLimit: serverRate}))
		got := fmt.Sprintf("%s %s %s %s",
			e.plan, show(e.limits.RateLimit), show(e.limits.RunsPerMonth), show(e.limits.Lookouts))
		if got != c.want || (e.subscription != nil) != c.wantPaid {
			t.Errorf("%s: got %s with the subscription %v, want %s", c.name, got, e.subscription, c.want)
		}
	}
}

func TestPlanGivesStorageWithOrWithoutAUnit(t *testing.T) {
	for text, want := range map[string]int{`"1 GiB"`: 1 << 30, `"2mb"`: 2e6, `500`: 500, `0`: 0, `null`: 77, `-1`: -1} {
		plans, err := ParsePlans([]byte(`{"default":"a","plans":{"a":{"storage":` + text + `}}}`))
		got := -1
		if err == nil {
			got = *plans.limitsOf("a", Config{StorageLimit: 77}).Storage
		}
		if got != want {
			t.Errorf("%s: got %d, %v", text, got, err)
		}
	}
}
