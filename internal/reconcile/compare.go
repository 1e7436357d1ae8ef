package reconcile

import (
	"slices"

	"example.com/steady/internal/catalog"
	"example.com/steady/internal/value"
)

// Shortfall is what a device has not done of a plan.
type Shortfall struct {
	// Dropped are the written values and rows that the device does not hold.
	Dropped []string

	// Moves put ordered sub-tables into the planned order.
	Moves []Move
}

// Move puts one row directly before or after another.
type Move struct {
	Table       []string // API names and row keys that lead from the object to the sub-table
	Key, Target string
	Before      bool
}

// Compare holds the state read after a write against the plan.
func Compare(b *catalog.Block, config, planned, state value.Object) Shortfall {
	var s Shortfall
	s.object(place{block: b}, nil, config, planned, state)
	return s
}

func (s *Shortfall) object(at place, route []string, config, planned, state value.Object) {
	for _, a := range at.block.Attrs {
		want, got := planned[a.Name], state[a.Name]
		switch {
		case a.Role != catalog.Field || a.Derived || a.Secret || want.IsUnknown() || !isWritten(at.block, a, config):
		case a.IsBlock():
			s.block(at, slices.Concat(route, []string{a.API}), a, config[a.Name], want, got)
		case !Same(a, want, got):
			s.Dropped = append(s.Dropped, at.prefix+a.Name)
		}
	}
}

func (s *Shortfall) block(at place, route []string, a *catalog.Attr, config, planned, state value.Value) {
	if a.Has(catalog.Object) {
		s.object(at.row(a, nil), route, config.First().Fields, planned.First().Fields, state.First().Fields)
		return
	}
	inState := match(&a.Block, withoutUnknowns(planned.Items), state.Items)
	extra := 0
	for j, row := range state.Items {
		if len(state.Items) != len(planned.Items) && !slices.Contains(inState, j) && !isPermanent(a, row.Fields) {
			extra++
		}
	}
	if extra > 0 || slices.Contains(inState, unmatched) {
		s.Dropped = append(s.Dropped, at.prefix+a.Name)
		return
	}
	for i, j := range match(&a.Block, config.Items, planned.Items) {
		if j != unmatched {
			row := planned.Items[j].Fields
			s.object(at.row(a, row), slices.Concat(route, []string{KeyOf(&a.Block, row)}), config.Items[i].Fields, row, state.Items[inState[j]].Fields)
		}
	}
	if a.Order == catalog.ByPosition {
		for _, move := range Moves(keys(a, state), keys(a, planned)) {
			move.Table = route
			s.Moves = append(s.Moves, move)
		}
	}
}

func keys(a *catalog.Attr, table value.Value) []string {
	out := make([]string, len(table.Items))
	for i, row := range table.Items {
		out[i] = KeyOf(&a.Block, row.Fields)
	}
	return out
}

// Moves returns the fewest moves that put the keys of want into that order.
// Keys that only one of the lists has are left alone.
func Moves(have, want []string) []Move {
	position := make(map[string]int, len(have))
	for i, key := range have {
		position[key] = i
	}
	want = slices.DeleteFunc(slices.Clone(want), func(key string) bool { _, ok := position[key]; return !ok })

	// The longest run that is already in order stays where it is.
	var tails []int // tails[n] ends the best such run of n+1 keys
	previous := make([]int, len(want))
	for i, key := range want {
		n, _ := slices.BinarySearchFunc(tails, position[key], func(t, p int) int { return position[want[t]] - p })
		if previous[i] = unmatched; n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	if len(tails) == len(want) {
		return nil
	}
	stays, first := make([]bool, len(want)), 0
	for i := tails[len(tails)-1]; i != unmatched; i = previous[i] {
		stays[i], first = true, i
	}
	var moves []Move
	for i, key := range want {
		switch {
		case stays[i]:
		case i < first:
			moves = append(moves, Move{Key: key, Target: want[first], Before: true})
		default:
			moves = append(moves, Move{Key: key, Target: want[i-1]})
		}
	}
	return moves
}
