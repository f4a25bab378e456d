package app

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/index"
	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/infer/hub"
	"krawl/internal/adapter/infer/kernel"
	"krawl/internal/adapter/llm"
	"krawl/internal/adapter/websearch"
	"krawl/internal/engine/research"
	"krawl/internal/platform/netguard"
	"krawl/internal/service/account"
)

// ResearchConfig says where research may look, and which models it may use.
type ResearchConfig struct {
	Docs       []string
	FetchAllow []netip.Prefix
	Fetch      fetch.Config
	Sources    []string
	Services   websearch.Config
	Model      llm.Config
	// LocalModels takes its network and its log from the Env.
	LocalModels hub.Config
	// storeName is set on a server, whose database has documents to index too.
	storeName string
}

// NewPageReader returns a reader of public pages, and of those in the allowed private ranges.
func NewPageReader(network netguard.Network, allow []netip.Prefix, config fetch.Config) *fetch.Reader {
	return fetch.New(&netguard.Guard{Allow: allow, Flag: "--fetch-allow", Network: network}, config)
}

// NewLocalModels returns the provider of the local models, which is closed after the engine that uses it.
func NewLocalModels(config hub.Config, env Env) *hub.Provider {
	config.Network = env.Network
	config.Log = env.Log
	if !config.Off && kernel.IsPortable() {
		env.Log.Warn("the local models run about 20 times slower without AVX2 or NEON; "+
			"give a virtual machine its host's type of CPU, or set --models off", "instructions", kernel.Name())
	}
	return hub.NewProvider(config)
}

// NewEngine returns an engine whose index is still to be filled. Only the default account may search its docs.
func NewEngine(config ResearchConfig, models infer.Provider, env Env) (*research.Engine, error) {
	config.Services.Dial = env.Network.Dial
	config.Model.Dial = env.Network.Dial
	engine := &research.Engine{
		Services: websearch.Open(config.Services),
		Sources:  config.Sources,
		Models:   infer.WithCache(models),
		Now:      env.Clock,
	}
	if err := engine.CheckSources(config.Sources); err != nil {
		return nil, fmt.Errorf("--%w", err)
	}
	if config.Model.URL == "" && config.Model.Model != "" {
		return nil, errors.New("--llm-model needs --llm-url, such as http://localhost:11434/v1")
	}
	if config.Model.URL != "" {
		if _, err := websearch.ParseBase(config.Model.URL); err != nil {
			return nil, fmt.Errorf("--llm-url: %w", err)
		}
		engine.LLM = llm.New(config.Model)
	}
	if len(config.Docs) > 0 || config.storeName != "" {
		docs, err := openDocs(config, models, env)
		if err != nil {
			return nil, err
		}
		engine.Docs = docs
		engine.DocsAccounts = []string{account.Default}
	}
	// With no folder, --sources can only mean uploaded collections, which may come later.
	if len(config.Docs) > 0 {
		err := engine.CheckAccess(context.Background(), account.Default, research.Request{Sources: config.Sources})
		if err != nil {
			_ = engine.Docs.Close()
			return nil, fmt.Errorf("--%w", err)
		}
	}
	engine.Reader = NewPageReader(env.Network, config.FetchAllow, config.Fetch)
	return engine, nil
}

func openDocs(config ResearchConfig, models infer.Provider, env Env) (*index.Docs, error) {
	indexConfig := index.Config{Folders: config.Docs, StoreName: config.storeName, Models: models, Log: env.Log}
	if config.LocalModels.Off {
		indexConfig.Models = infer.Off{}
	}
	// Without a cache folder the index is temporary, and logs that.
	if cache, err := os.UserCacheDir(); err == nil {
		indexConfig.CacheDir = filepath.Join(cache, "krawl", "index")
	}
	return index.Open(indexConfig)
}
