package hub

import "krawl/internal/adapter/infer"

// Catalogue returns the models of this release, in the order in which they are downloaded.
func Catalogue() []Model {
	return []Model{
		{
			Repository: "sentence-transformers/all-MiniLM-L6-v2",
			Revision:   "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
			Task:       Embedding,
			Family:     infer.English,
			Licence:    "Apache-2.0",
			Files: []File{
				{"config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
				{"tokenizer.json", 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
				{"model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
			},
		},
		{
			Repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
			Revision:   "233902d25c440f23af6f7d6e94d2946bac0bee0a",
			Task:       Reranking,
			Family:     infer.English,
			Licence:    "Apache-2.0",
			Files: []File{
				{"config.json", 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"},
				{"tokenizer.json", 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"},
				{"model.safetensors", 90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"},
			},
		},
		{
			Repository: "cross-encoder/nli-deberta-v3-xsmall",
			Revision:   "a150876415327c80daeff35ca6f68f5ed8cf5c24",
			Task:       Entailment,
			Family:     infer.English,
			Licence:    "Apache-2.0",
			Files: []File{
				{"config.json", 1_053, "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342"},
				{"tokenizer.json", 8_656_624, "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964"},
				{"model.safetensors", 283_353_172, "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9"},
			},
		},
		{
			Repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
			Revision:   "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
			Task:       Embedding,
			Family:     infer.Multilingual,
			Licence:    "Apache-2.0",
			Files: []File{
				{"config.json", 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
				{"tokenizer.json", 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
				{"model.safetensors", 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
			},
		},
		{
			Repository: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
			Revision:   "1427fd652930e4ba29e8149678df786c240d8825",
			Task:       Reranking,
			Family:     infer.Multilingual,
			Licence:    "Apache-2.0",
			Files: []File{
				{"config.json", 891, "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77"},
				{"tokenizer.json", 17_082_660, "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626"},
				{"model.safetensors", 470_592_698, "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4"},
			},
		},
	}
}
