package fortimanager

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"example.com/steady/internal/api/fmg"
	"example.com/steady/internal/api/fmg/dialect"
	"example.com/steady/internal/catalog"
	"example.com/steady/internal/reconcile"
	"example.com/steady/internal/value"
)

const (
	previewURL  = "/securityconsole/install/preview"
	packageURL  = "/securityconsole/install/package"
	previewAttr = "preview"

	// newestFirmware stands in for a version that the administrator may not read.
	newestFirmware catalog.Version = 999_000_000
)

func hasPreview(url string) bool {
	return url == previewURL || url == packageURL || url == "/securityconsole/install/device"
}

func commandResource(e *catalog.Entry) *schema.Resource {
	description := "Runs `" + e.Path + "` on create and on each change, and waits for its task. Destroy sends nothing."
	resource := action(e.Resource, description, func(attrs map[string]*schema.Schema) {
		neverComputed(attrs)
		attrs["force_recreate"].Computed = true
		if hasPreview(e.Path) {
			attrs[previewAttr] = &schema.Schema{
				Type: schema.TypeString, Computed: true,
				Description: "The commands that the install would send, under a `# DEVICE` line for each device that has any. An install fills it only with the flag `preview`.",
			}
		}
	}, runCommand)
	if hasPreview(e.Path) {
		resource.ReadContext = adapt(e.Resource, "read", func(_ context.Context, s *step) error {
			return s.set(value.Object{previewAttr: value.String(s.args[previewAttr].Text)}) // the vendor's state lacks it
		})
		resource.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if slices.ContainsFunc(d.GetChangedKeysPrefix(""), func(key string) bool { return key != previewAttr && key != "force_recreate" }) {
				return d.SetNewComputed(previewAttr)
			}
			return nil
		}
	}
	return resource
}

// neverComputed undoes the vendor's marks: nothing is read back from a command, so an argument that is removed is gone.
func neverComputed(attrs map[string]*schema.Schema) {
	for _, s := range attrs {
		s.Computed = false
		if inner, ok := s.Elem.(*schema.Resource); ok {
			neverComputed(inner.Schema)
		}
	}
}

func runCommand(ctx context.Context, s *step) error {
	if s.data.Id() != "" && !s.data.HasChangesExcept("dynamic_sort_subtable", previewAttr) {
		was, _ := s.data.GetChange(previewAttr)
		if text, ok := was.(string); ok {
			return s.data.Set(previewAttr, text)
		}
		return nil
	}
	command, err := s.device.Locate(s.r, s.args)
	if err != nil {
		return err
	}
	firmware, err := s.device.Firmware(ctx)
	if err != nil {
		return err
	}
	body := commandBody(&s.r.Block, s.args, cmp.Or(firmware, newestFirmware))
	if s.r.Attr("fmgadom") != nil && body["adom"].IsEmpty() {
		body["adom"] = value.String(cmp.Or(strings.TrimPrefix(command.Scope, "adom/"), s.device.ADOM()))
	}
	flags := body["flags"].Texts()
	if strings.HasPrefix(command.Path, "/dvm/cmd/") {
		// As a task, a slow probe outlasts no request's timeout, and a list reports on each device.
		flags = append(slices.DeleteFunc(flags, func(flag string) bool { return flag == "none" || flag == "create_task" || flag == "nonblocking" }), "create_task", "nonblocking")
		body["flags"] = value.Strings(flags...)
	}
	data, err := dialect.Data(body, false)
	if err != nil {
		return err
	}
	preview := ""
	var locks []string
	if command.Path == previewURL || slices.Contains(flags, "preview") {
		locks = []string{previewURL} // a session has one prepared install and one preview at a time
	}
	err = s.run(ctx, locks, commandScope(s.r, command.Scope, body), lockedPart(body), func(ctx context.Context, tx *fmg.Tx) (err error) {
		if command.Path == previewURL {
			preview, err = s.preview(ctx, tx, data.Fields)
			return err
		}
		task, err := tx.Exec(ctx, command.Path, withoutAutoLock(data, tx))
		if err == nil && slices.Contains(flags, "preview") {
			if s.staged.Store(body["adom"].Text, task); hasPreview(command.Path) {
				preview, err = s.previewInstall(ctx, tx, body)
			}
		}
		if command.Path == packageURL && s.device.UpToDate(ctx, body, err) {
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	if s.data.SetId(s.r.ID); hasPreview(command.Path) {
		return s.data.Set(previewAttr, preview)
	}
	return nil
}

// withoutAutoLock drops the flag that makes a task take the lock, if the session has one: the task would fail to get it.
func withoutAutoLock(data value.Value, tx *fmg.Tx) value.Value {
	flags := data.Get("flags").Texts()
	at := slices.Index(flags, "auto_lock_ws")
	if at < 0 || !tx.Locked() {
		return data
	}
	if flags = slices.Delete(flags, at, at+1); len(flags) == 0 {
		flags = []string{"none"}
	}
	return data.Fields.With("flags", value.Strings(flags...)).Value()
}

// commandBody encodes a command's arguments. Unlike a table, a command takes a lone name as text.
func commandBody(b *catalog.Block, args value.Object, firmware catalog.Version) value.Object {
	if device := args["device"].First(); device.Get("metafields").Text != "" {
		var fields value.Value
		if fields.UnmarshalJSON([]byte(device.Get("metafields").Text)) == nil && fields.Kind == value.KindObject {
			args = args.With("device", value.List(device.Fields.With("metafields", value.Null()).With("metafields_map", fields).Value()))
		}
	}
	body := reconcile.Body(b, args, firmware)
	for _, a := range b.Attrs {
		if v := body[a.API]; a.Type == catalog.String && len(v.Items) == 1 {
			body[a.API] = v.First()
		}
	}
	return body
}

// commandScope returns the database that a command needs locked, or "".
func commandScope(r *catalog.Resource, inURL string, body value.Object) string {
	switch {
	case r.Path == previewURL, r.Path == "/securityconsole/abort", strings.HasPrefix(r.Path, "/cli/"):
		return "" // they change no database, and an abort must not queue behind the task that it is to end
	case r.Lock != "adom/{fmgadom}":
		return cmp.Or(inURL, r.Lock)
	case body["adom"].Text == "global":
		return "global"
	default:
		return "adom/" + body["adom"].Text
	}
}

// lockedPart returns the URL of the package that a command is about, since a lock on that alone will do.
func lockedPart(body value.Object) string {
	if body["pkg"].IsEmpty() || body["dst_name"].IsSet() || body["dst_parent"].IsSet() {
		return ""
	}
	return "/pm/config/adom/" + body["adom"].Text + "/pkg/" + body["pkg"].Text
}

func (s *step) previewInstall(ctx context.Context, tx *fmg.Tx, install value.Object) (string, error) {
	targets, err := s.device.Targets(ctx, install)
	if err != nil {
		return "", err
	}
	return s.preview(ctx, tx, value.Object{"adom": install["adom"], "scope": targets, "flags": value.Strings("none")})
}

// preview generates a preview and fetches it, in the session that prepared the install.
func (s *step) preview(ctx context.Context, tx *fmg.Tx, request value.Object) (string, error) {
	const link = "preview_taskid"
	number := func(id string) value.Value { n, _ := value.String(id).Int(); return value.Int(n) }
	stored, _ := s.staged.Load(request["adom"].Text)
	staged, _ := stored.(string)
	if staged != "" {
		request = request.With(link, number(staged))
	}
	task, err := tx.Exec(ctx, previewURL, request.Value())
	if err != nil {
		return "", err
	}
	query := value.Object{}
	for _, name := range []string{"adom", "device", "scope"} {
		if !request[name].IsEmpty() {
			query[name] = request[name]
		}
	}
	// 7.4 files the result under the preview's task, and 7.6.7 under the task that prepared the install.
	text := ""
	for _, id := range []string{task, staged} {
		if id == "" || text != "" {
			continue
		}
		result, err := tx.Do(ctx, fmg.Call{Method: "exec", URL: "/securityconsole/preview/result", Data: query.With(link, number(id)).Value(), Repeatable: true})
		if err != nil {
			return "", err
		}
		text = previewText(result.Get("message").Text, request["device"].Text)
	}
	return text, nil
}

// previewText reads a result, which is one device's commands, or a JSON list of each device's.
func previewText(message, device string) string {
	var parsed value.Value
	if parsed.UnmarshalJSON([]byte(message)) != nil || parsed.First().Get("result").IsNull() {
		parsed = value.List(value.Object{"name": value.String(device), "result": value.String(message)}.Value())
	}
	var out strings.Builder
	for _, item := range parsed.Items {
		if commands := strings.TrimSpace(strings.ReplaceAll(item.Get("result").Text, "=== No preview result ===", "")); commands != "" {
			fmt.Fprintf(&out, "# %s\n%s\n", item.Get("name").Text, commands)
		}
	}
	return out.String()
}
