-- Turn this on with: vim.lsp.enable('pulumi-k8s-lsp')
local plugin = require('pulumi-k8s-lsp')

---@type vim.lsp.Config
return {
  cmd = { 'pulumi-k8s-lsp', 'serve', '--stdio' },
  filetypes = {
    'yaml', 'yaml.helm-values', 'helm', 'smarty', 'mustache', 'json',
    'typescript', 'typescriptreact', 'javascript', 'javascriptreact', 'python', 'go', 'terraform',
  },
  root_dir = plugin.attach_when_wanted,
  get_language_id = function(_, filetype)
    return filetype:match('^[^.]*')
  end,
  -- Neovim wants all servers of one buffer to count columns alike, and the others use UTF-16.
  capabilities = { general = { positionEncodings = { 'utf-16' } } },
  on_init = plugin.on_init,
}
