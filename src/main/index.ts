import { startApp } from './frontends/desktop/app'
import { isPrinter, startPrinter } from './frontends/desktop/printer'

if (isPrinter()) startPrinter()
else startApp()
