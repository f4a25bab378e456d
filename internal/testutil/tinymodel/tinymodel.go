// Package tinymodel writes small transformers with seeded random weights, for tests that need
// a model of the real format but not its knowledge. The transformers library can load them too.
package tinymodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Architecture is a model_type of the transformers library.
type Architecture string

// The architectures.
const (
	BERT       Architecture = "bert"
	XLMRoBERTa Architecture = "xlm-roberta"
	DeBERTa    Architecture = "deberta-v2"
)

const (
	layers       = 2
	heads        = 2
	intermediate = 56
	buckets      = 8 // DeBERTa's, in each direction
)

// Spec describes a model. The same Spec always gives the same files.
type Spec struct {
	Architecture Architecture // BERT if empty
	Hidden       int          // an even number; 24 if zero
	Vocabulary   int          // 100 if zero
	MaxTokens    int          // 64 if zero
	Labels       []string     // of the classification head; a model without labels has no head
	Seed         uint64
}

// Write puts config.json and model.safetensors into dir, which it creates if need be.
func Write(dir string, spec Spec) error {
	spec.Architecture = cmp.Or(spec.Architecture, BERT)
	spec.Hidden = cmp.Or(spec.Hidden, 24)
	spec.Vocabulary = cmp.Or(spec.Vocabulary, 100)
	spec.MaxTokens = cmp.Or(spec.MaxTokens, 64)

	c, err := newConfig(spec)
	if err != nil {
		return err
	}
	configJSON, err := json.MarshalIndent(c, "", "  ")
	if err != nil {
		return err
	}
	weights, err := newWeights(c, spec.Seed).encode()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "config.json"), configJSON, 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "model.safetensors"), weights, 0o644)
}

type config struct {
	ModelType    Architecture   `json:"model_type"`
	Classes      []string       `json:"architectures"`
	Labels       map[int]string `json:"id2label,omitempty"`
	Vocabulary   int            `json:"vocab_size"`
	Types        int            `json:"type_vocab_size"`
	Positions    int            `json:"max_position_embeddings"`
	Hidden       int            `json:"hidden_size"`
	Intermediate int            `json:"intermediate_size"`
	Layers       int            `json:"num_hidden_layers"`
	Heads        int            `json:"num_attention_heads"`
	Activation   string         `json:"hidden_act"`
	Epsilon      float64        `json:"layer_norm_eps"`
	PaddingID    int            `json:"pad_token_id"`
	*debertaConfig
}

type debertaConfig struct {
	RelativeAttention bool     `json:"relative_attention"`
	AbsolutePositions bool     `json:"position_biased_input"`
	SharedProjections bool     `json:"share_att_key"`
	RelativeTerms     []string `json:"pos_att_type"`
	RelativeNorm      string   `json:"norm_rel_ebd"`
	Buckets           int      `json:"position_buckets"`
	PoolerHidden      int      `json:"pooler_hidden_size"`
}

func newConfig(spec Spec) (config, error) {
	c := config{
		ModelType:    spec.Architecture,
		Labels:       map[int]string{},
		Vocabulary:   spec.Vocabulary,
		Positions:    spec.MaxTokens,
		Hidden:       spec.Hidden,
		Intermediate: intermediate,
		Layers:       layers,
		Heads:        heads,
		Activation:   "gelu",
		Epsilon:      1e-7,
	}
	var class string
	switch spec.Architecture {
	case BERT:
		class = "Bert"
		c.Types = 2
	case XLMRoBERTa:
		class = "XLMRoberta"
		c.Types = 1
		c.PaddingID = 1
		c.Positions += c.PaddingID + 1
	case DeBERTa:
		class = "DebertaV2"
		c.debertaConfig = &debertaConfig{
			RelativeAttention: true,
			SharedProjections: true,
			RelativeTerms:     []string{"p2c", "c2p"},
			RelativeNorm:      "layer_norm",
			Buckets:           buckets,
			PoolerHidden:      spec.Hidden,
		}
	default:
		return config{}, fmt.Errorf("unknown architecture %q", spec.Architecture)
	}

	c.Classes = []string{class + "Model"}
	for i, label := range spec.Labels {
		c.Classes[0] = class + "ForSequenceClassification"
		c.Labels[i] = label
	}
	return c, nil
}
