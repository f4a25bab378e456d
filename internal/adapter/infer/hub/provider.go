package hub

import (
	"context"
	"fmt"
	"sync"

	"krawl/internal/adapter/infer"
)

// Provider is the infer.Provider of a models folder. It downloads a model when it is first needed.
type Provider struct {
	config Config
	// folder is nil if the models are off, or if folderErr says why there is none.
	folder    *Folder
	folderErr error
	runtime   *infer.Runtime
	downloads *downloads
	waits     *waitLimits

	mu     sync.Mutex
	opened map[string]any // by repository: an Embedder, a Reranker or an Entailer
}

// NewProvider returns a Provider, which does nothing until it is asked. It never fails,
// since work goes on without models.
func NewProvider(config Config) *Provider {
	p := &Provider{config: config.withDefaults(), waits: newWaitLimits(), opened: map[string]any{}}
	if config.Off {
		return p
	}
	p.folder, p.folderErr = OpenFolder(p.config)
	if p.folderErr != nil {
		p.config.Log.Warn("the local models cannot be had, so work goes on by words", "error", p.folderErr)
		return p
	}
	p.runtime = infer.NewRuntime()
	p.downloads = newDownloads(p.folder)
	return p
}

// Close ends the downloads, and unloads the models.
func (p *Provider) Close() {
	if p.folder == nil {
		return
	}
	p.downloads.close()
	p.folder.Close()
	p.runtime.Close()
}

// Embedder implements infer.Provider.
func (p *Provider) Embedder(ctx context.Context, family infer.Family) (infer.Embedder, error) {
	return provide(ctx, p, Embedding, family, func(model Model, dir string) (infer.Embedder, error) {
		return p.runtime.OpenEmbedder(dir, model.Name()+"@"+model.Revision)
	})
}

// Reranker implements infer.Provider.
func (p *Provider) Reranker(ctx context.Context, family infer.Family) (infer.Reranker, error) {
	return provide(ctx, p, Reranking, family, func(_ Model, dir string) (infer.Reranker, error) {
		return p.runtime.OpenReranker(dir)
	})
}

// Entailer implements infer.Provider.
func (p *Provider) Entailer(ctx context.Context) (infer.Entailer, error) {
	return provide(ctx, p, Entailment, infer.English, func(_ Model, dir string) (infer.Entailer, error) {
		return p.runtime.OpenEntailer(dir)
	})
}

// provide returns the model for a task once its files are ready. It opens each model only once.
func provide[T any](
	ctx context.Context, p *Provider, task Task, family infer.Family, open func(model Model, dir string) (T, error),
) (T, error) {
	var none T
	model, err := p.readyModel(ctx, task, family)
	if err != nil {
		return none, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if opened, ok := p.opened[model.Repository].(T); ok {
		return opened, nil
	}
	opened, err := open(model, model.Dir(p.folder.Dir()))
	if err != nil {
		return none, err
	}
	p.opened[model.Repository] = opened
	return opened, nil
}

// readyModel checks the files at every call, which takes microseconds while they are unchanged.
// So a model that is copied in is used at once, and one that is deleted is downloaded again.
func (p *Provider) readyModel(ctx context.Context, task Task, family infer.Family) (Model, error) {
	if p.config.Off {
		return Model{}, infer.ErrOff
	}
	for _, model := range p.config.Catalogue {
		if model.Task != task || model.Family != family {
			continue
		}
		if p.folder == nil {
			return model, unavailable(model, p.folderErr)
		}
		if p.folder.State(model) == Ready {
			return model, nil
		}
		return model, p.waitForDownload(ctx, model)
	}
	return Model{}, fmt.Errorf("there is no %s model for this language", task)
}

func (p *Provider) waitForDownload(ctx context.Context, model Model) error {
	download, err := p.downloads.start(model)
	if err != nil {
		return unavailable(model, err)
	}
	waitCtx, cancel := p.waits.limit(ctx)
	defer cancel()
	err = p.downloads.wait(waitCtx, download)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case waitCtx.Err() != nil:
		return fmt.Errorf("the %s model is still being downloaded", model.Task)
	default:
		return unavailable(model, err)
	}
}

// unavailable returns a sentence for a client.
func unavailable(model Model, err error) error {
	return fmt.Errorf("the %s model could not be downloaded: %w", model.Task, asFailure(err).cause)
}

// Prefetch downloads the English models that are missing, one after another. It reads none
// that is there. A download that fails is tried again until the Provider is closed.
func (p *Provider) Prefetch(ctx context.Context) {
	if p.folder == nil {
		return
	}
	for _, model := range p.config.Catalogue {
		if model.Family != infer.English || p.folder.quickState(model) == Ready {
			continue
		}
		_ = p.waitForDownload(ctx, model) // a failure has been logged
		if ctx.Err() != nil {
			return
		}
	}
}

// CountStates returns how many models are in each state, without reading their files. It is empty if they are off.
func (p *Provider) CountStates() map[string]float64 {
	if p.config.Off {
		return nil
	}
	counts := map[string]float64{}
	for _, state := range []State{Ready, Missing, Partial, Damaged, Downloading, Failed} {
		counts[string(state)] = 0
	}
	for _, model := range p.config.Catalogue {
		counts[string(p.state(model))]++
	}
	return counts
}

// Download is how far a model has come.
type Download struct {
	Name        string
	Bytes, Size int64
	// Failed says that the last try did, and that another will follow.
	Failed bool
}

// Downloads lists those that are under way.
func (p *Provider) Downloads() (downloads []Download) {
	if p.folder == nil {
		return nil
	}
	for _, model := range p.config.Catalogue {
		if state := p.state(model); state == Downloading || state == Failed {
			downloads = append(downloads,
				Download{Name: model.Name(), Bytes: p.folder.bytesKept(model), Size: model.Size(), Failed: state == Failed})
		}
	}
	return downloads
}

// IsOn reports whether there is a folder to have models in.
func (p *Provider) IsOn() bool { return p.folder != nil }

func (p *Provider) state(model Model) State {
	if p.folder == nil {
		return Failed
	}
	stored := p.folder.quickState(model)
	if state, underWay := p.downloads.state(model); underWay && stored != Ready {
		return state
	}
	return stored
}
