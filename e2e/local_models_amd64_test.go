package e2e

import (
	"os/exec"
	"testing"
)

func TestAProcessorWithoutAVX2IsWarnedOf(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	research := func(models string) string {
		cmd := exec.Command(binaryPath(t), "research", question, "--docs", s.docs,
			"--models", models, "--models-dir", t.TempDir(), "--models-url", "http://127.0.0.1:9")
		cmd.Env = []string{"GODEBUG=cpu.avx2=off", "XDG_CACHE_HOME=" + t.TempDir()}
		output, err := cmd.CombinedOutput()
		must(t, err)
		return string(output)
	}
	assertContains(t, research("auto"), "slower without AVX2", "instructions=portable")
	assertNotContains(t, research("off"), "AVX2")
}
