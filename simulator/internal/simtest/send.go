package simtest

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// Response is a reply, read to its end.
type Response struct {
	Status  int
	Body    string
	Cookies []*http.Cookie
}

// Send makes a request, to which prepare adds the credentials. The test ends if there is no reply.
func Send(t *testing.T, client *http.Client, method, url, body string, prepare func(*http.Request)) Response {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	prepare(req)
	resp, err := client.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = resp.Body.Close() }()
	text, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return Response{resp.StatusCode, string(text), resp.Cookies()}
}
