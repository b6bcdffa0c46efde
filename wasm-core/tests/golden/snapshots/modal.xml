<html><body>
  <main><h1>Files</h1><button>Delete</button></main>
  <dialog flags="MODAL" _labelledby="#question"><h2 id="question">Delete the file?</h2><button>Yes</button><button>No</button></dialog>
</body></html>
