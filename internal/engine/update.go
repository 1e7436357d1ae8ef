package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/steady/internal/api"
	"example.com/steady/internal/reconcile"
	"example.com/steady/internal/transport"
	"example.com/steady/internal/value"
)

func (c *change) update(ctx context.Context) error {
	c.Planned = reconcile.NumberRows(c.Block, c.Prior, c.Planned)
	if err := c.checkIDs(ctx); err != nil {
		return err
	}
	err := c.send(ctx)
	if errors.Is(err, api.ErrInUse) && c.wire != nil {
		err = c.sendInStages(ctx, err)
	}
	if errors.Is(err, api.ErrInvalid) && len(c.Resets) > 0 {
		err = c.sendResetsSingly(ctx, err)
	}
	if err != nil {
		return err
	}
	return c.settle(ctx)
}

// checkIDs refuses to write a new row into one that someone has added since the plan.
func (c *change) checkIDs(ctx context.Context) error {
	if c.wire != nil || !reconcile.ChoosesIDs(c.Write) { // an adopted object was read just now
		return nil
	}
	if err := c.look(ctx, false); err != nil {
		return err
	}
	if taken := reconcile.TakenIDs(c.Write, reconcile.Read(c.Block, c.wire, nil)); len(taken) > 0 {
		return fmt.Errorf("the device has gained %s since the plan, and a new row with the same id would inherit its settings"+
			"\n\nNothing was written to this object. Plan again to see the difference", strings.Join(taken, ", "))
	}
	return nil
}

// send writes the difference between c.Prior and c.Planned and reads the object back, even after a failure.
func (c *change) send(ctx context.Context) error {
	body, needed, err := c.body(ctx)
	if err != nil {
		return err
	}
	if !needed {
		return c.look(ctx, false)
	}
	if c.options.WholeTables && reconcile.HasRows(c.Block, body) {
		return c.putRows(ctx, body)
	}
	return c.put(ctx, body)
}

// put sends one body and reads the object back. If the reply is lost, it looks before it sends again.
func (c *change) put(ctx context.Context, body value.Object) error {
	newKey := c.ref.Key
	if key := c.Block.KeyAttr(); key != nil && !c.Planned[key.Name].Equal(c.Prior[key.Name]) {
		newKey = reconcile.KeyOf(c.Block, c.Planned)
	}
	for sends := 1; ; sends++ {
		written, err := c.device.Update(ctx, c.ref, body)
		if err == nil {
			if written.Key == "" {
				written.Key = newKey
			}
			return c.readBack(ctx, written)
		}
		lookErr := c.look(ctx, false)
		if errors.Is(lookErr, api.ErrNotFound) && newKey != c.ref.Key && !errors.Is(err, api.ErrNotFound) {
			c.ref.Key = newKey // the rename went through
			lookErr = c.look(ctx, false)
		}
		if !errors.Is(err, transport.ErrLost) || lookErr != nil {
			return err
		}
		if c.landed() {
			return nil
		}
		if sends == maxSends || ctx.Err() != nil {
			return err
		}
	}
}

// landed reports whether the device shows all of a write whose reply was lost.
// A secret or a reset cannot be seen, and sending one twice does no harm.
func (c *change) landed() bool {
	rest := withWriteOnly(c.Write)
	if !slices.Equal(reconcile.Secrets(c.Block, rest.Prior), reconcile.Secrets(c.Block, rest.Planned)) {
		return false
	}
	rest.Prior = reconcile.Read(c.Block, c.wire, rest.Planned)
	_, needed := reconcile.Request(rest)
	return !needed
}

// sendInStages follows a write that removed a row while another sub-table of
// the object still referred to it: the device saves sub-tables one by one. It
// makes every other change first, then removes rows a sub-table at a time.
//
// Each stage is a difference of two plans. Against a fresh read, it would also undo what others have changed since the plan.
func (c *change) sendInStages(ctx context.Context, refusal error) error {
	final := c.Planned
	defer func() { c.Planned = final }()
	var pending []string
	if c.Planned, pending = reconcile.KeepRows(c.Block, c.Prior, final, reconcile.Read(c.Block, c.wire, nil)); len(pending) == 0 {
		return refusal
	}
	if err := c.send(ctx); err != nil {
		return err
	}
	c.Prior = c.Planned
	for failures := 0; len(pending) > 0; {
		c.Planned = c.Prior.With(pending[0], final[pending[0]])
		switch err := c.send(ctx); {
		case err == nil:
			c.Prior, pending, failures = c.Planned, pending[1:], 0
		case errors.Is(err, api.ErrInUse) && failures < len(pending)-1:
			pending, failures = append(pending[1:], pending[0]), failures+1
		default:
			return err
		}
	}
	return nil
}

// sendResetsSingly follows a refused write that unset fields. It makes the rest
// of the change, then tries each reset, and keeps the fields that the device will not unset.
func (c *change) sendResetsSingly(ctx context.Context, refusal error) error {
	resets := c.Resets.Sorted()
	c.Resets, c.Held = nil, reconcile.NewPaths(resets)
	if err := c.send(ctx); err != nil {
		return err
	}
	var kept []string
	for _, path := range resets {
		c.Resets = reconcile.Paths{path: true}
		if err := c.send(ctx); errors.Is(err, api.ErrInvalid) {
			kept = append(kept, path)
		} else if err != nil {
			return fmt.Errorf("unsetting %s: %w", path, err)
		}
	}
	c.Resets = nil
	if len(kept) > 0 {
		warning := keptWarning(c.ref, kept)
		warning.Detail += "\n\n" + failure("update", c.ref, withWriteOnly(c.Write).Config, refusal).Detail
		c.diags = append(c.diags, warning)
	}
	return nil
}
