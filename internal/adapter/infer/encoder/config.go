package encoder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const configName = "config.json"

// maxSize bounds every size in a configuration, so that no product of two overflows.
const maxSize = 1 << 24

// architecture is what differs between the kinds of model. The strings are names of tensors.
type architecture struct {
	prefix         string // of the encoder's tensors, in a model that has a head
	query          string
	key            string
	value          string
	headDense      string
	headOutput     string
	positionOffset bool // positions count from after the padding token's id
	relative       bool // attention takes account of the distance between tokens
}

var roberta = architecture{
	prefix:         "roberta.",
	query:          "query",
	key:            "key",
	value:          "value",
	headDense:      "classifier.dense",
	headOutput:     "classifier.out_proj",
	positionOffset: true,
}

// architectures is keyed by model_type.
var architectures = map[string]architecture{
	"bert": {
		prefix:     "bert.",
		query:      "query",
		key:        "key",
		value:      "value",
		headDense:  "bert.pooler.dense",
		headOutput: "classifier",
	},
	"roberta":     roberta,
	"xlm-roberta": roberta,
	"deberta-v2": {
		prefix:     "deberta.",
		query:      "query_proj",
		key:        "key_proj",
		value:      "value_proj",
		headDense:  "pooler.dense",
		headOutput: "classifier",
		relative:   true,
	},
}

// config is what config.json says of a model.
type config struct {
	architecture

	ModelType    string         `json:"model_type"`
	Classes      []string       `json:"architectures"`
	Labels       map[int]string `json:"id2label"`
	Vocabulary   int            `json:"vocab_size"`
	Types        int            `json:"type_vocab_size"`
	Positions    int            `json:"max_position_embeddings"`
	Hidden       int            `json:"hidden_size"`
	Intermediate int            `json:"intermediate_size"`
	Layers       int            `json:"num_hidden_layers"`
	Heads        int            `json:"num_attention_heads"`
	Activation   string         `json:"hidden_act"`
	Epsilon      float32        `json:"layer_norm_eps"`
	PaddingID    int            `json:"pad_token_id"`
	PositionType string         `json:"position_embedding_type"`
	Decoder      bool           `json:"is_decoder"`

	// The rest is for DeBERTa.
	RelativeAttention bool      `json:"relative_attention"`
	AbsolutePositions bool      `json:"position_biased_input"`
	SharedProjections bool      `json:"share_att_key"`
	RelativeTerms     termNames `json:"pos_att_type"`
	RelativeNorm      string    `json:"norm_rel_ebd"`
	Buckets           int       `json:"position_buckets"`
	MaxDistance       int       `json:"max_relative_positions"`
	Convolution       int       `json:"conv_kernel_size"`
	PoolerActivation  string    `json:"pooler_hidden_act"`
}

// termNames is a list, which a configuration may also write as "a|b".
type termNames []string

// UnmarshalJSON reads either form.
func (t *termNames) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) == nil {
		*t = strings.Split(joined, "|")
		return nil
	}
	return json.Unmarshal(data, (*[]string)(t))
}

func readConfig(dir string) (config, error) {
	data, err := os.ReadFile(filepath.Join(dir, configName))
	if err != nil {
		return config{}, err
	}
	// These are the defaults of transformers, for the settings that a file may leave out.
	c := config{
		PositionType:      "absolute",
		AbsolutePositions: true,
		PoolerActivation:  "gelu",
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return config{}, err
	}
	architecture, known := architectures[c.ModelType]
	if !known {
		return config{}, fmt.Errorf("model_type %q is not supported", c.ModelType)
	}
	c.architecture = architecture
	if c.MaxDistance < 1 {
		c.MaxDistance = c.Positions
	}
	return c, cmp.Or(c.checkSizes(), c.checkFeatures(), c.checkRelative(), c.checkLabels())
}

func (c *config) checkSizes() error {
	return cmp.Or(
		checkSize("vocab_size", c.Vocabulary, 1),
		checkSize("type_vocab_size", c.Types, 0),
		checkSize("pad_token_id", c.PaddingID, 0),
		checkSize("max_position_embeddings", c.Positions, c.firstPosition()+1),
		checkSize("hidden_size", c.Hidden, 1),
		checkSize("intermediate_size", c.Intermediate, 1),
		checkSize("num_hidden_layers", c.Layers, 1),
		checkSize("num_attention_heads", c.Heads, 1),
	)
}

func checkSize(name string, size, least int) error {
	if size < least || size > maxSize {
		return fmt.Errorf("%s must be from %d to %d, not %d", name, least, maxSize, size)
	}
	return nil
}

func (c *config) checkFeatures() error {
	switch {
	case c.Heads > 0 && c.Hidden%c.Heads != 0:
		return errors.New("hidden_size must be a multiple of num_attention_heads")
	case c.Epsilon <= 0:
		return errors.New("layer_norm_eps must be positive")
	case c.Activation != "gelu":
		return fmt.Errorf("hidden_act %q is not supported", c.Activation)
	case c.PositionType != "absolute":
		return fmt.Errorf("position_embedding_type %q is not supported", c.PositionType)
	case c.Decoder:
		return errors.New("is_decoder is not supported")
	}
	return nil
}

func (c *config) checkRelative() error {
	switch {
	case !c.relative:
		return nil
	case !c.RelativeAttention || !c.SharedProjections:
		return errors.New("relative_attention and share_att_key must be true")
	case !slices.Equal(slices.Sorted(slices.Values(c.RelativeTerms)), []string{"c2p", "p2c"}):
		return fmt.Errorf("pos_att_type %q is not supported", c.RelativeTerms)
	case c.RelativeNorm != "layer_norm":
		return fmt.Errorf("norm_rel_ebd %q is not supported", c.RelativeNorm)
	case c.Convolution > 0:
		return errors.New("conv_kernel_size is not supported")
	case c.PoolerActivation != "gelu":
		return fmt.Errorf("pooler_hidden_act %q is not supported", c.PoolerActivation)
	}
	return cmp.Or(
		checkSize("position_buckets", c.Buckets, 2),
		checkSize("max_relative_positions", c.MaxDistance, c.Buckets/2+2),
	)
}

func (c *config) checkLabels() error {
	if c.classifies() && (len(c.Labels) == 0 || slices.Contains(c.labels(), "")) {
		return errors.New("id2label must name every label, counting from 0")
	}
	return nil
}

func (c *config) classifies() bool {
	return len(c.Classes) > 0 && strings.HasSuffix(c.Classes[0], "ForSequenceClassification")
}

func (c *config) labels() []string {
	if !c.classifies() {
		return nil
	}
	labels := make([]string, len(c.Labels))
	for i := range labels {
		labels[i] = c.Labels[i]
	}
	return labels
}

// firstPosition is the row of the position embeddings that the first token gets.
func (c *config) firstPosition() int {
	if c.positionOffset {
		return c.PaddingID + 1
	}
	return 0
}

func (c *config) maxTokens() int {
	return c.Positions - c.firstPosition()
}

// hasPositions says whether the model adds an embedding of its position to each token.
func (c *config) hasPositions() bool {
	return !c.relative || c.AbsolutePositions
}
