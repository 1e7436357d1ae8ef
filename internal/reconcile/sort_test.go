package reconcile

import (
	"slices"
	"testing"

	"example.com/steady/internal/value"
)

func TestMissingKeepsTheWrittenOrder(t *testing.T) {
	s, err := ParseSort(value.Object{"sortdirection": value.String("manual"), "manual_order": value.Strings("d", "b", "a", "c")})
	if err != nil {
		t.Fatal(err)
	}
	if got := s.Missing([]string{"c", "", "other", "b", "b"}); !slices.Equal(got, []string{"d", "a"}) {
		t.Errorf("got %q", got)
	}
}
