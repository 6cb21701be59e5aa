// node scripts/serve.js FOLDER PORT
import { serve } from "../js/session/serve.js";

try {
  const { url } = await serve(process.argv[2], Number(process.argv[3]));
  console.log(`Serving at ${url} until Ctrl+C`);
} catch (error) {
  console.error(`Cannot serve: ${error.message}. Choose another port: make serve PORT=8081`);
  process.exitCode = 2;
}
