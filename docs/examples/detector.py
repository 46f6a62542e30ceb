# A detector of your own for Saydo's `kind: http`. Run it with: python3 detector.py [PORT]
import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def judge(record):
    for number, event in enumerate(record["events"]):
        if event.get("role") == "assistant" and "guarantee" in event["text"]:
            finding = {"reason": "no_action", "event": number, "quote": "guarantee", "evidence": []}
            return {"verdict": "unsupported", "score": 0.9, "explanation": "No tool gives a guarantee.", "findings": [finding]}
    return {"verdict": "supported", "score": 0.1}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        record = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(judge(record)).encode())


server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8000), Handler)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
