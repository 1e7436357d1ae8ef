// Package engine gives every catalog entry its behaviour: schema, plan, create,
// read, update, delete and import. What differs between products is behind Device.
package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"example.com/steady/internal/catalog"
	"example.com/steady/internal/lock"
	"example.com/steady/internal/reconcile"
	"example.com/steady/internal/value"
)

// Ref says where an object is.
type Ref struct {
	Resource *catalog.Resource
	Scope    string // the VDOM, or "adom/NAME" or "global"
	Path     string // of the table or singleton, with placeholders filled
	Key      string // unescaped; empty for a singleton, or for the table itself
}

// WithKey returns the same table with another key.
func (r Ref) WithKey(key string) Ref {
	r.Key = key
	return r
}

// Written is a device's answer to a write.
type Written struct {
	Key    string       // the key after the write, if the device named it
	Object value.Object // the object as read back, if the device read it anyway
}

// ErrOffline is returned while the provider's own arguments are not known, as when the device is yet to be built.
var ErrOffline = errors.New("the provider's configuration depends on values that are not known yet")

// Device is one product's dialect. Objects are in the device's names and
// shapes. Refusals are *api.Error; an unanswered write is transport.ErrLost.
type Device interface {
	Addressing

	// Firmware returns the version. Describe returns the device's own schema for
	// a table, or nil if it will not tell. The engine asks once for each table.
	Firmware(ctx context.Context) (catalog.Version, error)
	Describe(ctx context.Context, table Ref) (*catalog.Spec, error)

	Read(ctx context.Context, ref Ref) (value.Object, error)
	// Count returns the number of rows, or an upper bound, without fetching them.
	Count(ctx context.Context, table Ref) (int, error)
	// List returns all rows, with only the named fields if any are named.
	List(ctx context.Context, table Ref, fields ...string) ([]value.Object, error)

	// In a body, null unsets a field, and a list of rows is the complete sub-table.
	Create(ctx context.Context, ref Ref, body value.Object) (Written, error)
	Update(ctx context.Context, ref Ref, body value.Object) (Written, error)
	Move(ctx context.Context, ref Ref, move reconcile.Move) error
	Delete(ctx context.Context, ref Ref) error

	// Holders names the objects that refer to ref, as far as they can be found.
	Holders(ctx context.Context, ref Ref) []string
	// Vital names the top-level arguments that destroy must leave, since the connection to the device depends on them.
	Vital(ctx context.Context, ref Ref, state value.Object) []string
	// SameScope reports whether two scopes of a table are one place.
	SameScope(ctx context.Context, table Ref, other string) (bool, error)
}

// Addressing is the part of a Device that sends nothing.
type Addressing interface {
	// Locate finds a table from a resource's arguments. The result has no key.
	Locate(r *catalog.Resource, args value.Object) (Ref, error)
	// Pin returns the scope arguments to store, so that state keeps naming the same place when the provider's defaults change.
	Pin(table Ref, args value.Object) value.Object
	// ParseID splits an import id into the arguments that Locate needs and the key.
	ParseID(ctx context.Context, r *catalog.Resource, id string) (args value.Object, key string, err error)
	// Locks names the object and each object that contains it.
	Locks(ref Ref) []string
	// Builtin reports whether the factory or another object made this row. Such a row is configured in place and never deleted.
	Builtin(ref Ref, state value.Object) bool
}

// Options steer the engine. Most are provider arguments.
type Options struct {
	KeepOnRemoval bool // on_removal = "keep"
	DeferDeletes  bool // delete_in_use = "defer"
	UpdateIfExist bool

	// WholeTables says that Device.Update sends a sub-table in one piece, and not row by row.
	WholeTables bool
}

// Engine runs resources against one configured device. It is safe for concurrent use.
type Engine struct {
	device  Device
	options Options

	locks    lock.Set
	writes   atomic.Int64 // rises before and after each write; cached reads are valid while it stands still
	deferred deferredDeletes

	mu     sync.Mutex
	tables map[tableID]*table
}

// New returns an engine for a device.
func New(device Device, options Options) *Engine {
	return &Engine{device: device, options: options, tables: map[tableID]*table{}}
}

// Write runs a change under a set of locks, and drops whatever was read before it.
// Hand-written resources make their changes through it too.
func (e *Engine) Write(ctx context.Context, locks []string, change func(context.Context) error) error {
	e.writes.Add(1)
	defer e.writes.Add(1)
	return e.locks.Do(ctx, locks, change)
}
